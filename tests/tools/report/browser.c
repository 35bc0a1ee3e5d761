#include "tests/tools/report/browser.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COMMAND_FD = 3, REPLY_FD = 4, POLL_US = 20000 };

struct Browser {
    GSubprocess *process;
    FILE *commands, *replies;
    json_t *session; /* NULL until it is attached to the page */
    json_t *kept;    /* every reply */
};

/* A snap cannot read the tests' files. */
const char *chromium_path(void)
{
    static const char *const names[] = {"chromium", "google-chrome"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_find_program_in_path(names[i]);
        if (path && !g_str_has_prefix(path, "/snap/"))
            return g_intern_string(path);
    }
    return names[0];
}

static json_t *read_message(const Browser *browser)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    ck_assert_msg(getdelim(&text, &size, '\0', browser->replies) > 0, "Chromium has stopped");
    json_t *message = json_loads(text, 0, NULL);
    const char *method = json_string_value(json_object_get(message, "method"));
    const char *const complaints[] = {"Runtime.exceptionThrown", "Runtime.consoleAPICalled",
                                      "Log.entryAdded", NULL};
    bool complains = method && g_strv_contains(complaints, method);
    ck_assert_msg(!complains && !json_object_get(message, "error"), "%.1500s", text);
    return message;
}

/* Takes `parameters`. The result stays the browser's. */
static json_t *call(Browser *browser, const char *method, json_t *parameters)
{
    json_auto_t *command =
        json_pack("{si ss so* sO*}", "id", (int)json_array_size(browser->kept), "method", method,
                  "params", parameters, "sessionId", browser->session);
    json_dumpf(command, browser->commands, JSON_COMPACT);
    fputc('\0', browser->commands);
    fflush(browser->commands);
    for (;;) {
        json_auto_t *message = read_message(browser);
        if (json_object_get(message, "id")) {
            json_array_append(browser->kept, message);
            return json_object_get(message, "result");
        }
    }
}

static void launch(Browser *browser)
{
    int commands[2], replies[2];
    ck_assert(pipe2(commands, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0);
    browser->commands = fdopen(commands[1], "w");
    browser->replies = fdopen(replies[0], "r");
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, commands[0], COMMAND_FD);
    g_subprocess_launcher_take_fd(launcher, replies[1], REPLY_FD);
    g_autofree char *folder = scratch_path("profile");
    g_autofree char *profile = g_strconcat("--user-data-dir=", folder, NULL);
    g_autoptr(GError) error = NULL;
    browser->process = g_subprocess_launcher_spawn(
        launcher, &error, chromium_path(), "--headless", "--remote-debugging-pipe", profile,
        "--window-size=1400,900", "--disable-gpu", "--disable-quic", "--no-first-run",
        "--disable-background-networking", "--disable-component-update", "--disable-sync",
        geteuid() == 0 ? "--no-sandbox" : NULL, NULL);
    assert_no_error(error);
}

Browser *browser_open(const char *path)
{
    Browser *browser = g_new0(Browser, 1);
    browser->kept = json_array();
    launch(browser);
    json_t *target = call(browser, "Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    json_t *attached = call(
        browser, "Target.attachToTarget",
        json_pack("{sO sb}", "targetId", json_object_get(target, "targetId"), "flatten", true));
    browser->session = json_object_get(attached, "sessionId");
    call(browser, "Runtime.enable", NULL);
    call(browser, "Log.enable", NULL);
    g_autofree char *url = g_filename_to_uri(path, NULL, NULL);
    call(browser, "Page.navigate", json_pack("{ss}", "url", url));
    browser_await(browser, "document.querySelector('body.ready') !== null");
    return browser;
}

void browser_close(Browser *browser)
{
    browser_evaluate(browser, "new Promise(requestAnimationFrame)"); /* for late complaints */
    fclose(browser->commands);                                       /* which ends Chromium */
    g_subprocess_wait(browser->process, NULL, NULL);
    fclose(browser->replies);
    g_object_unref(browser->process);
    json_decref(browser->kept);
    g_free(browser);
}

const char *browser_evaluate(Browser *browser, const char *expression)
{
    g_autofree char *code = g_strdup_printf("(async () => String(await (%s)))()", expression);
    json_t *reply = call(browser, "Runtime.evaluate",
                         json_pack("{ss sb}", "expression", code, "awaitPromise", true));
    json_t *result = json_object_get(reply, "result");
    const char *value = json_string_value(json_object_get(result, "value"));
    ck_assert_msg(value, "%s: %.500s", expression,
                  json_string_value(json_object_get(result, "description")));
    return value;
}

void browser_await(Browser *browser, const char *condition)
{
    while (!g_str_equal(browser_evaluate(browser, condition), "true"))
        g_usleep(POLL_US);
}

/* Applies `function` to the matches, as an array, and to `text`. */
static const char *query(Browser *browser, const char *selector, const char *text,
                         const char *function)
{
    json_auto_t *arguments = json_pack("[s s?]", selector, text);
    g_autofree char *list = json_dumps(arguments, 0);
    g_autofree char *code = g_strdup_printf(
        "(([selector, text]) => (%s)([...document.querySelectorAll(selector)], text))(%s)",
        function, list);
    return browser_evaluate(browser, code);
}

const char *browser_text(Browser *browser, const char *selector)
{
    return query(browser, selector, NULL, "all => all.map(e => e.textContent).join('|')");
}

double browser_number(Browser *browser, const char *selector)
{
    return g_ascii_strtod(
        query(browser, selector, NULL,
              "all => all[0].textContent.replaceAll(',', '').match(/^[\\d.]+/)[0]"),
        NULL);
}

int browser_count(Browser *browser, const char *selector)
{
    return (int)g_ascii_strtod(query(browser, selector, NULL, "all => all.length"), NULL);
}

void browser_click_at(Browser *browser, const char *selector, const char *text, double part)
{
    json_auto_t *box = json_loads(
        query(browser, selector, text,
              "(all, text) => { const e = all.find(e => text === null || e.textContent === text);"
              "e.scrollIntoView({block: 'nearest'}); return "
              "JSON.stringify(e.getBoundingClientRect()) }"),
        0, NULL);
    double x, y, width, height;
    json_unpack(box, "{sF sF sF sF}", "x", &x, "y", &y, "width", &width, "height", &height);
    static const char *const types[] = {"mousePressed", "mouseReleased"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        call(browser, "Input.dispatchMouseEvent",
             json_pack("{ss sf sf ss si}", "type", types[i], "x", x + part * width, "y",
                       y + height / 2, "button", "left", "clickCount", 1));
}

void browser_type(Browser *browser, const char *keys)
{
    for (; *keys; keys++) {
        const char text[] = {*keys, '\0'};
        call(browser, "Input.dispatchKeyEvent",
             json_pack("{ss ss ss}", "type", "keyDown", "key", *keys == '\r' ? "Enter" : text,
                       "text", text));
    }
}
