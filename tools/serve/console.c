#include "tools/serve/console.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/error.h"
#include "sim/text_file.h"
#include "tools/command.h"

enum { LONGEST_LINE = 4096, DEEPEST_SCRIPT = 8, SCRIPT_MIB = 16 };

typedef struct {
    char *text, *source;
    int number;
    unsigned depth;
} Line;

static Line *line_new(const char *text, const char *source, int number, unsigned depth)
{
    Line *line = g_new(Line, 1);
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    *line = (Line){g_strstrip(g_utf8_make_valid(text, -1)), g_strdup(source), number, depth};
    return line;
}

static void line_free(void *element)
{
    Line *line = element;
    g_free(line->text);
    g_free(line->source);
    g_free(line);
}

static void input_free(void *element)
{
    ConsoleInput *input = element;
    close(input->descriptor);
    g_string_free(input->rest, TRUE);
    g_free(input->name);
    g_free(input);
}

Console *console_new(Server *server, FILE *out)
{
    Console *console = g_new(Console, 1);
    *console = (Console){
        .server = server, .out = out, .inputs = g_ptr_array_new_with_free_func(input_free)};
    return console;
}

void console_free(Console *console)
{
    if (!console)
        return;
    g_ptr_array_unref(console->inputs);
    g_queue_clear_full(&console->lines, line_free);
    g_free(console);
}

void console_add_input(Console *console, int descriptor, const char *name)
{
    ConsoleInput input = {descriptor, g_strdup(name), g_string_new(NULL), 0};
    g_ptr_array_add(console->inputs, g_memdup2(&input, sizeof input));
}

/* Puts a script's lines before all others. */
static bool include(Console *console, const char *path, unsigned depth, GError **error)
{
    g_autofree char *text = text_file_read(path, SCRIPT_MIB, error);
    if (!text)
        return locate_error(error, path, 0);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", text, G_REGEX_RAW, 0);
    for (int i = (int)g_strv_length(lines); i > 0; i--)
        g_queue_push_head(&console->lines, line_new(lines[i - 1], path, i, depth));
    return true;
}

bool console_open(Console *console, const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return include(console, path, 0, error);
    int descriptor = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return fail_at(error, path, 0, "%s", g_strerror(errno));
    console_add_input(console, descriptor, path);
    return true;
}

static void end_line(Console *console, ConsoleInput *input)
{
    g_queue_push_tail(&console->lines, line_new(input->rest->str, input->name, ++input->line, 0));
    g_string_truncate(input->rest, 0);
}

void console_read(Console *console, ConsoleInput *input)
{
    char bytes[LONGEST_LINE];
    ssize_t count = read(input->descriptor, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\n')
            end_line(console, input);
        else if (input->rest->len <= LONGEST_LINE)
            g_string_append_c(input->rest, bytes[i] ? bytes[i] : '?');
    }
    if (count == 0 || (count < 0 && errno != EAGAIN)) {
        end_line(console, input);
        g_ptr_array_remove(console->inputs, input);
    }
}

/* Scripts that nest too deep are given up whole, as each might call itself more than once. */
static bool run_script(Console *console, Line *line, GError **error)
{
    if (line->depth < DEEPEST_SCRIPT)
        return include(console, g_strchug(line->text + 1), line->depth + 1, error);
    while (console->lines.head && ((Line *)console->lines.head->data)->depth > 0)
        line_free(g_queue_pop_head(&console->lines));
    return fail(error, "scripts nest at most %d deep", DEEPEST_SCRIPT);
}

static bool run_line(Console *console, Line *line, GError **error)
{
    if (strlen(line->text) > LONGEST_LINE)
        return fail(error, "a line has at most %d bytes", LONGEST_LINE);
    if (*line->text == '!')
        return run_script(console, line, error);
    return !*line->text || *line->text == '#' || console_execute(console, line->text, error);
}

void console_run(Console *console)
{
    while (console->lines.head && !console->has_quit &&
           g_get_monotonic_time() >= console->resumes_us) {
        Line *line = g_queue_pop_head(&console->lines);
        g_autoptr(GError) error = NULL;
        if (!run_line(console, line, &error)) {
            locate_error(&error, line->source, line->number);
            g_autofree char *message = printable(error->message);
            fprintf(stderr, "%s\n", message);
        }
        fflush(console->out);
        line_free(line);
    }
}
