/* The keys and the report of a coupling link. */
#include "models/workload/coupling/channel.h"
#include "models/workload/coupling/mirror.h"
#include "sim/error.h"

#define FIELD(member) offsetof(CouplingConfig, member)
#define TIMING_ONLY_INTERVAL (64 * SIM_MS)

static const char *const use_names[] = {"lock", "cache", "mixed", "timing-only", NULL};
static const char *const busy_names[] = {"wait", "reject", NULL};
static const char *const protocol_names[] = {"IFB", "IFB3"};

static const Param params[] = {
    {"coupling", PARAM_CHOICE, FIELD(use), .choices = use_names,
     .help = "The requests that `from` sends to the coupling facility in `to`."},
    {"adapters", PARAM_LIST, FIELD(adapter_names), "HCA3-O",
     .help = "At both ends, or at `from` and at `to`: HCA1-O, HCA2-O, HCA3-O, HCA2-O LR or HCA3-O "
             "LR. They set the link's width and speed."},
    {"machines", PARAM_LIST, FIELD(machine_names),
     .help = "Likewise: z9, z10, z196 or zEC12. By default z196, or z9 for an HCA1-O."},
    {"chpids", PARAM_COUNT, FIELD(chpids), "1", "1", "16",
     .help = "Channel paths, each with its own queue pairs."},
    {"subchannels", PARAM_COUNT, FIELD(subchannels), "7", "7", "32",
     .help = "For each CHPID: 7 or, on a 1x link, 32."},
    {"count", PARAM_COUNT, FIELD(count), "1000", "1", "10000000",
     .help = "Requests in all; on a timing-only link, timing exchanges."},
    {"depth", PARAM_COUNT, FIELD(depth), "1", "1", "65536",
     .help = "Requesters, each of which asks again as soon as it has its answer."},
    {"arrivals", PARAM_RATIO, FIELD(arrivals), NULL, "10", "100000000",
     .help = "Requests a second, at random times (Poisson), in place of `depth`."},
    {"when_busy", PARAM_CHOICE, FIELD(when_busy), "wait", .choices = busy_names,
     .help = "What becomes of an arrival that finds every subchannel busy."},
    {"size", PARAM_SIZE, FIELD(size), "4KiB", "0", "64KiB", .help = "Data in a cache request."},
    {"writes", PARAM_RATIO, FIELD(writes), "50%", "0", "1",
     .help = "The share of cache requests that write. The rest read."},
    {"locks", PARAM_RATIO, FIELD(locks), "50%", "0", "1",
     .help = "The share of lock requests in a mix."},
    {"timing", PARAM_TIME, FIELD(timing), NULL, "1us", "500ms",
     .help = "Exchange timing (STP) messages this often. By default never, or every 64 ms on a "
             "timing-only link."},
    {"overhead", PARAM_TIME, FIELD(overhead), NULL, "2ps", "100ms",
     .help = "What both machines together spend on a request; by default 13.8 us under IFB and 6.4 "
             "us under IFB3."},
    {"cache_time", PARAM_TIME, FIELD(cache_time), "0.8us", "0s", "100ms",
     .help = "What the facility spends on a cache request besides."},
};

static const ParamGroup coupling_params = {params, G_N_ELEMENTS(params)};

static bool check_keys(const Traffic *traffic, const char **key, GError **error)
{
    static const char *const idle_keys[][10] = {
        [COUPLING_LOCK] = {"size", "writes", "cache_time", "locks"},
        [COUPLING_CACHE] = {"locks"},
        [COUPLING_TIMING_ONLY] = {"size", "writes", "cache_time", "locks", "subchannels", "depth",
                                  "arrivals", "when_busy", "overhead"},
    };
    const CouplingConfig *config = traffic->config;
    g_autofree char *what = g_strdup_printf("'coupling: %s'", use_names[config->use]);
    if (!kind_refuse_keys(traffic, what, idle_keys[config->use], key, error))
        return false;
    bool has_arrivals = config->arrivals > 0;
    if (kind_gives(traffic, "count", key) && traffic->duration)
        return fail(error, "give 'count' or 'duration', not both");
    if (kind_gives(traffic, "depth", key) && has_arrivals)
        return fail(error, "give 'depth' or 'arrivals', not both");
    if (kind_gives(traffic, "when_busy", key) && !has_arrivals)
        return fail(error, "'when_busy' goes with 'arrivals'; the requesters of 'depth' wait");
    return true;
}

static bool check(Traffic *traffic, const Surroundings *surroundings, const char **key,
                  GError **error)
{
    CouplingConfig *config = traffic->config;
    if (config->use == COUPLING_TIMING_ONLY && !config->timing)
        config->timing = TIMING_ONLY_INTERVAL;
    traffic->link_count = config->chpids;
    return check_keys(traffic, key, error) &&
           coupling_settle_link(traffic, surroundings, key, error);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static json_t *mean_json(double sum, uint64_t count)
{
    return nanoseconds_json((SimTime)(ratio(sum, (double)count) + 0.5));
}

static json_t *durations_json(const Durations *durations)
{
    json_t *json = latency_json(&durations->spread);
    json_object_set_new(json, "mean", mean_json(durations->sum, durations->spread.count));
    return json;
}

static json_t *timing_json(const CouplingSystem *system)
{
    return json_pack("{sI so so}", "exchanges", (json_int_t)system->timing_round_trips.spread.count,
                     "round_trip_ns", durations_json(&system->timing_round_trips), "clock_error_ns",
                     nanoseconds_json(system->worst_clock_error));
}

static json_t *requests_json(const Program *program)
{
    const CouplingSystem *system = coupling_system(program);
    double span = (double)(system->counted_to - program->start);
    uint64_t answered = system->service.spread.count;
    json_t *json =
        json_pack("{si sI sI so so so so so so}", "subchannels", (int)system->subchannel_count,
                  "requests", (json_int_t)answered, "rejected", (json_int_t)system->rejected,
                  "requests_per_second", rate_json(ratio((double)answered * SIM_SECOND, span)),
                  "service_ns", durations_json(&system->service), "mean_wait_ns",
                  mean_json(system->waiting_time, system->offered - system->rejected), "all_busy",
                  rate_json(ratio((double)system->found_busy, (double)system->offered)),
                  "all_busy_time", rate_json(ratio((double)system->all_busy_time, span)),
                  "mean_busy_subchannels", rate_json(ratio(system->busy_time, span)));
    if (((const CouplingConfig *)program->traffic->config)->use == COUPLING_MIXED) {
        json_object_set_new(json, "lock_service_ns", durations_json(&system->lock_service));
        json_object_set_new(json, "cache_service_ns", durations_json(&system->cache_service));
    }
    return json;
}

static json_t *report(const Program *program)
{
    const CouplingConfig *config = program->traffic->config;
    json_t *json = json_pack(
        "{so ss sI}", "link",
        json_sprintf("%s %s", width_names[config->rate.width], speed_names[config->rate.speed]),
        "protocol", protocol_names[config->protocol], "chpids", (json_int_t)config->chpids);
    if (config->use != COUPLING_TIMING_ONLY)
        json_object_update_new(json, requests_json(program));
    if (config->timing)
        json_object_set_new(json, "timing", timing_json(coupling_system(program)));
    return json;
}

const WorkloadKind coupling_kind = {
    .key = "coupling",
    .help = "Requests over a mainframe [coupling link](workloads.md#mainframe-coupling-links).",
    .params = &coupling_params,
    .config_size = sizeof(CouplingConfig),
    .shared_keys = (const char *const[]){"from", "to", "duration", NULL},
    .check = check,
    .plan = coupling_plan,
    .release = coupling_release,
    .begin = coupling_begin,
    .on_message = coupling_on_message,
    .describe_wait = coupling_describe_wait,
    .mirror = coupling_mirror,
    .report = report,
    .columns =
        (const Column[]){
            {"Link", "link", SHOWN_AS_TEXT},
            {"Mode", "protocol", SHOWN_AS_TEXT},
            {"Subchannels", "subchannels", SHOWN_AS_COUNT},
            {"Requests/s", "requests_per_second", SHOWN_AS_COUNT},
            {"Service", "service_ns.mean", SHOWN_AS_TIME},
            {"Wait", "mean_wait_ns", SHOWN_AS_TIME},
            {"All busy", "all_busy", SHOWN_AS_SHARE},
            {"Clock error", "timing.clock_error_ns", SHOWN_AS_TIME},
            {0},
        },
};
