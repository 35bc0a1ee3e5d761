/* What the page shows is held to the JSON of the same run, and to arithmetic. */
#include "tests/support/json_path.h"
#include "tests/tools/report/browser.h"
#include "tools/output/json.h"

#define BROWSER_TEST(name) TEST_WITH(name, chromium_path())
#define FIGURE(name) "[data-figure='" name "']"
#define READING(chart, name) "[aria-label^='" chart "'] [data-reading='" name "']"
#define CABLE_FROM(port) ".strand[data-port='" port "'] .reach"
#define SECTION(title) "section[aria-label='" title "']"

#define SELENE SHARED "fabrics/selene-compute-hdr.topo"

typedef struct {
    Browser *browser;
    json_t *results;
    size_t bytes;
} Page;

static void page_clear(Page *page)
{
    browser_close(page->browser);
    json_decref(page->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

static Page open_page(const char *const *arguments)
{
    g_autofree char *path = scratch_path("page.html");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, ibfab_path());
    g_strv_builder_addv(builder, (const char **)arguments);
    g_strv_builder_add_many(builder, "--html", path, "--json", "-", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(Process) ibfab = run_program((const char *const *)argv);
    ck_assert_msg(ibfab.status < 2, "%s", ibfab.err);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return (Page){browser_open(path), json_loads(ibfab.out, 0, NULL),
                  g_mapped_file_get_length(file)};
}

#define OPEN(...) open_page((const char *[]){__VA_ARGS__, NULL})

static Page open_scenario(const char *text)
{
    g_autofree char *path = scratch_file("scenario.yaml", text);
    return OPEN("run", path);
}

static double result(const Page *page, const char *path)
{
    const json_t *json = value_at(page->results, path);
    ck_assert_msg(json_is_number(json), "%s", path);
    return json_number_value(json);
}

/* The page rounds to three digits. */
#define assert_shows(page, selector, value)                                                        \
    ck_assert_double_eq_tol(browser_number((page).browser, selector), value, 0.005 * (value) + 1e-9)
#define assert_reads(page, selector, text)                                                         \
    ck_assert_str_eq(browser_text((page).browser, selector), text)
#define assert_mentions(page, selector, part)                                                      \
    assert_contains(browser_text((page).browser, selector), part)

/* For the first 200 us, VL0 has the port to h2 alone. Then VL1 takes a quarter of it. */
static const char two_classes[] =
    "topology: star:hosts=3\n"
    "qos: {vlarb_low: '0:195,1:65'}\n"
    "traffic:\n"
    "- {name: a, from: h0, to: h2, duration: 800us}\n"
    "- {name: b, from: h1, to: h2, sl: 1, start: 200us, duration: 1ms}\n"
    "until: 800us\n"
    "expect: [flows.a.gbps > 50, flows.b.gbps > 50]";

BROWSER_TEST(a_port_shows_its_counters_and_follows_the_slider)
{
    g_auto(Page) page = open_scenario(two_classes);
    Browser *browser = page.browser;
    assert_reads(page, "#verdict", "✗ 1 check failed");
    assert_reads(page, SECTION("Expectations") " code", "flows.b.gbps > 50|flows.a.gbps > 50");

    browser_click(browser, CABLE_FROM("h1:1"), NULL);
    assert_reads(page, "#panel h2", "h1:1");
    ck_assert_double_eq(browser_number(browser, "[data-counter=PortXmitData]"),
                        result(&page, "ports.h1:1.counters.PortXmitData"));
    /* A tick is 4 ns, and a word takes 0.32 ns at 100 Gb/s. */
    assert_shows(page, FIGURE("Waiting"),
                 result(&page, "ports.h1:1.counters.PortXmitWait") * 4 / 8000);
    assert_shows(page, FIGURE("Load"),
                 result(&page, "ports.h1:1.counters.PortXmitData") * 0.32 / 8000);

    const char *colour = "document.querySelector('.strand[data-port=\"h1:1\"]').style.color";
    browser_click_at(browser, "#slider", NULL, 0.1);
    const char *idle = browser_evaluate(browser, colour);
    assert_reads(page, FIGURE("Load"), "0%");
    assert_reads(page, READING("Credits", "VL1"), "1,024");
    assert_reads(page, READING("Buffer in use at the far end", "VL1"), "0");

    browser_click_at(browser, "#slider", NULL, 0.7);
    ck_assert_str_ne(browser_evaluate(browser, colour), idle);
    ck_assert_double_eq_tol(browser_number(browser, "#now"), 560, 15);
    ck_assert_double_lt(browser_number(browser, READING("Credits", "VL1")), 2 * 65);
    ck_assert_double_ge(browser_number(browser, READING("Buffer in use at the far end", "VL1")),
                        14 * 65);

    browser_click(browser, CABLE_FROM("sw0:3"), NULL);
    assert_reads(page, FIGURE("Load"), "100%");
    ck_assert_double_eq_tol(browser_number(browser, READING("Sending", "VL0")), 75, 7);
    ck_assert_double_eq_tol(browser_number(browser, READING("Sending", "VL1")), 25, 7);
}

BROWSER_TEST(a_flow_shows_its_path_throughput_latency_and_troubles)
{
    g_auto(Page) page = OPEN("run", "scenarios/examples/congestion-tree.yaml");
    Browser *browser = page.browser;
    browser_click(browser, SECTION("Flows") " button", "victim");
    assert_shows(page, FIGURE("Throughput"), result(&page, "flows.victim.gbps"));
    assert_shows(page, FIGURE("p99"), result(&page, "flows.victim.latency_ns.p99") / 1e3);
    assert_shows(page, "[data-part=credits_ps]",
                 result(&page, "flows.victim.latency_split.mean.credits_ps") / 1e6);
    assert_reads(page, SECTION("Path") " td:first-child", "h1:1|leaf0:5|spine0:2|leaf1:2");
    ck_assert_int_eq(browser_count(browser, ".halo[data-port]"), 4);
    assert_mentions(page, ".alert", "A victim of congestion at leaf1:1");

    browser_click(browser, "figure[aria-label=Throughput] svg", NULL);
    ck_assert_double_eq_tol(browser_number(browser, READING("Throughput", "Payload delivered")),
                            result(&page, "flows.victim.gbps"), 4);

    browser_click(browser, ".alert button", NULL);
    assert_mentions(page, SECTION("A root of congestion"), "victim: h1 → h5");
    browser_click(browser, "#panel button", "incast: h6 → h4");
    assert_reads(page, SECTION("Path") " td:first-child", "h6:1|leaf1:1");
}

BROWSER_TEST(packets_step_play_and_open_into_their_headers)
{
    g_auto(Page) page = open_scenario("topology: pair\nlinks: {length: 100m}\n"
                                      "traffic: {from: h0, to: h1, size: 1000, sl: 2}");
    Browser *browser = page.browser;
    browser_click(browser, "#modes button", "Packets");
    browser_click(browser, "#forward", NULL);
    assert_reads(page, "#panel h2", "RC_WRITE_ONLY");
    assert_reads(page, "[data-field='LRH.SL'], [data-field='RETH.DMALen']", "2|1000");
    assert_shows(page, "[data-field='LRH.DLID']", result(&page, "ports.h1:1.lid"));
    /* 1,042 bytes take 17 blocks. */
    assert_mentions(page, "#panel", "1,007 of 1,024 credits");
    browser_type(browser, ".");
    assert_reads(page, "[data-field='FC.FCCL']", "1041");
    browser_type(browser, ".");
    assert_reads(page, "#panel h2", "RC_ACKNOWLEDGE");

    browser_click_at(browser, "#slider", NULL, 0.15);
    browser_click(browser, "#film .token", NULL);
    assert_reads(page, "#panel h2", "RC_WRITE_ONLY");
    browser_click(browser, "#play", NULL);
    browser_await(browser, "document.querySelector('#film .token.credit') !== null || "
                           "document.querySelector('#play').textContent === 'Play'");
    ck_assert_int_eq(browser_count(browser, "#film .token.data"), 0);
}

BROWSER_TEST(a_deadlock_is_drawn_from_the_time_that_it_forms)
{
    g_auto(Page) page = OPEN("run", "scenarios/examples/ring-deadlock.yaml");
    assert_reads(page, "#badges .loop", "1|2|3|4|5");
    assert_shows(page, ".alert b button", result(&page, "deadlock.at_ns") / 1e3);
    browser_click(page.browser, ".alert table button", NULL);
    const json_t *cycle = json_object_get(json_object_get(page.results, "deadlock"), "cycle");
    assert_reads(page, "#panel h2", text_at(json_array_get(cycle, 0), "port"));
    assert_reads(page, FIGURE("Waiting"), "100%");
    browser_click_at(page.browser, "#slider", NULL, 0.2);
    assert_reads(page, "#badges .loop", "");
}

BROWSER_TEST(faults_show_on_the_map_and_in_the_managers_timeline)
{
    g_auto(Page) page = open_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=1\n"
                                      "overrides: {ports: 'h1:1', width: 1x, ber: 1e-7}\n"
                                      "events: {at: 1ms, unplug: 'leaf0:2'}\n"
                                      "traffic: {from: h0, to: h1, duration: 2ms}\nuntil: 2ms");
    assert_mentions(page, SECTION("Subnet manager") " tr", "1 mslink down");
    assert_mentions(page, SECTION("Cables down or degraded"), "unplugged");
    assert_reads(page, "#badges :is(.down, .degraded)", "×|!");
    browser_type(page.browser, "3/h1:1\r");
    assert_reads(page, "#metrics [aria-pressed=true]", "Errors");
    double errors = result(&page, "ports.h1:1.counters.PortRcvErrors") +
                    result(&page, "ports.h1:1.counters.SymbolErrorCounter");
    ck_assert_double_gt(errors, 0);
    assert_shows(page, FIGURE("Errors"), errors);
    browser_click_at(page.browser, "#slider", NULL, 0.3);
    assert_reads(page, "#badges :is(.down, .degraded)", "!");
}

#define HOSTILE "</script><b>\"&"

BROWSER_TEST(a_hostile_name_stays_text)
{
    g_auto(Page) page = open_scenario("topology: 'graph { sw [type=switch]; node [type=hca]; "
                                      "\"</script><b>\\\"&\" -- sw; h -- sw }'\n"
                                      "traffic: {from: '" HOSTILE "', to: h}");
    assert_mentions(page, ".place.host text", HOSTILE);
    browser_type(page.browser, "/SCRIPT\r");
    assert_reads(page, "#panel h2", HOSTILE);
    browser_click(page.browser, "#panel td button", "1");
    assert_reads(page, "#panel h2", HOSTILE ":1");
    assert_mentions(page, SECTION("Flows that leave here"), HOSTILE " → h");
    ck_assert_int_eq(browser_count(page.browser, "b:not(figure b)"), 0);
}

BROWSER_TEST(route_maps_the_load_of_each_engine)
{
    g_auto(Page) page = OPEN("route", "ring:switches=5", "--engine", "minhop", "--engine", "updn",
                             "--engine", "ftree");
    ck_assert_int_eq(browser_count(page.browser, "#badges .loop"), 5);
    browser_click(page.browser, "#metrics button", "updn");
    ck_assert_int_eq(browser_count(page.browser, "#badges .loop"), 0);
    assert_shows(page, FIGURE("Highest load"), result(&page, "engines.1.max_link_load"));
    browser_click(page.browser, "#metrics button", "ftree");
    assert_reads(page, ".alert",
                 text_at(json_array_get(json_object_get(page.results, "engines"), 2), "refused"));
    browser_click(page.browser, CABLE_FROM("sw0:2"), NULL);
    /* Each way round, a cable carries one route of one hop and two of two. */
    assert_reads(page, FIGURE("minhop"), "3");
    assert_shows(page, FIGURE("updn"), result(&page, "engines.1.link_load.sw0:2"));
}

BROWSER_TEST(a_run_of_no_length_still_draws)
{
    g_auto(Page) page = OPEN("run", "scenarios/cases/stuck-in-init.yaml");
    assert_mentions(page, ".alert", "no subnet manager is running");
    browser_click(page.browser, SECTION("Flows") " button", "a");
    browser_type(page.browser, ".p/h0:1\r");
    assert_mentions(page, "#panel", "Init");
    ck_assert(
        !strstr(browser_evaluate(page.browser, "document.querySelector('main').outerHTML"), "NaN"));
}

BROWSER_TEST(a_large_tree_is_grouped_and_opens_on_request)
{
    g_auto(Page) page = open_scenario("topology: fat-tree:k=12\nsm: {transport: instant}\n"
                                      "traffic: {pattern: permutation, size: 16KiB}");
    Browser *browser = page.browser;
    /* Leaves and spines make 12 pods of 6 each. The 36 cores fit as they are. */
    ck_assert_int_eq(browser_count(browser, ".place.group"), 24);
    ck_assert_int_eq(browser_count(browser, ".place.switch"), 36);
    ck_assert_int_eq(browser_count(browser, ".strand rect"), 432);
    browser_click(browser, ".place.group", NULL);
    ck_assert_int_eq(browser_count(browser, ".place.switch"), 36 + 6);
    browser_type(browser, "/spine70\r");
    assert_reads(page, ".place.chosen", "spine70");
    browser_type(browser, "0");
    ck_assert_int_eq(browser_count(browser, ".place.group"), 24);
}

TEST_WITH(five_thousand_nodes_make_a_small_page,
          g_file_test(SELENE, G_FILE_TEST_EXISTS) ? chromium_path() : SELENE)
{
    g_autofree char *path = scratch_file(
        "scenario.yaml", "sm: {transport: instant}\ntraffic: {pattern: permutation, size: 32KiB}");
    g_auto(Page) page = OPEN("run", path, "--set", ("topology=" SELENE));
    ck_assert_uint_lt(page.bytes, 15000000);
    ck_assert_int_lt(browser_count(page.browser, ".place"), 100);
    assert_mentions(page, "#panel", "Detail per VL is kept for");
    browser_type(page.browser, "/luna-0108 mlx5_6\r");
    assert_reads(page, "#panel h2", "luna-0108 mlx5_6");
}

BROWSER_TEST(each_kind_of_workload_shows_its_own_figures)
{
    g_auto(Page) page =
        open_scenario("topology: pair\n"
                      "traffic:\n"
                      "  - {name: cf, coupling: lock, from: h0, to: h1, count: 5}\n"
                      "  - {name: mpi, collective: allreduce, size: [8, 4KiB], start: 1ms}\n");
    browser_click(page.browser, SECTION("Flows") " .link", "cf");
    assert_mentions(page, SECTION("Workload"), "Mode: IFB3");
    assert_shows(page, FIGURE("Service"), result(&page, "flows.cf.service_ns.mean") / 1000);
    ck_assert_int_eq(browser_count(page.browser, FIGURE("Clock error")), 0);
    browser_evaluate(page.browser, "dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}))");
    browser_click(page.browser, SECTION("Flows") " .link", "mpi");
    assert_mentions(page, SECTION("Workload"), "Algorithm: ring");
    assert_reads(page, SECTION("Workload") " td:first-child", "8 B|4 KiB");
}
