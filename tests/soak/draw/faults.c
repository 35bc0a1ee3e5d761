/* Bad cables, and what is done to the fabric while it runs. */
#include "tests/soak/draw/draft.h"

/* Between 1e-4 and the rate at which a link gives up, nearly every packet is lost and sent again.
 * That costs much and shows little, so it is rare. */
#define ERROR_RATES "1e-9|1e-7|1e-6|1e-6|3e-6|1e-5|1e-5|1e-5|3e-5|1e-4|1e-3|1e-2|0.5"

static const char *some_ports(Draft *draft)
{
    return any_of(draft, one_in(draft, 3) ? draft->nodes : draft->ports);
}

static void put_noise(Draft *draft)
{
    const char *error_key = one_of(draft, "ber|ber|raw_ber");
    for (unsigned left = 1 + below(draft, 2); left > 0; left--) {
        put("- {ports: %s, ", one_in(draft, 6) ? "'*:*'" : some_ports(draft));
        put_key(draft, error_key, ERROR_RATES);
        put_key(draft, "fec", "|rs|fire");
        put("}\n");
    }
    if (one_in(draft, 2)) {
        put("- {ports: %s, ", some_ports(draft));
        put_key(draft, "burst_every", "3us|20us|1ms");
        put_key(draft, "burst_length", "10ns|1us|2us");
        put_key(draft, "burst_ber", "1e-4|1e-2|0.5");
        put("}\n");
    }
}

void draw_bad_cables(Draft *draft)
{
    if (draft->has[WITH_NOISE])
        put_noise(draft);
    if (draft->has[WITH_FAILURES] && !draft->has[WITH_COUPLING] && one_in(draft, 3)) {
        put("- {ports: %s, ", any_of(draft, draft->ports));
        put("%s}\n", one_of(draft, "length: 2km, cable: lr|length: 175km, cable: lr|plugged: false|"
                                   "length: 6m, cable: dac|dead_lane: 2|dead_lane: 1"));
    }
}

/* Most come while the first packets are under way, some during the sweep that follows, and some
 * as links have just trained again. */
static unsigned draw_nanoseconds(Draft *draft)
{
    static const unsigned steps[] = {1, 10, 10, 100, 100, 1000, 1000000};
    unsigned step = steps[below(draft, G_N_ELEMENTS(steps))];
    return step * below(draft, 300) + (one_in(draft, 10) ? 100000000 : 0);
}

/* Two times in three, it is undone later. */
static void put_upset(Draft *draft, const char *action, const char *undoing, const char *target)
{
    unsigned at = draw_nanoseconds(draft);
    put("- {at: %uns, %s: %s}\n", at, action, target);
    if (!one_in(draft, 3))
        put("- {at: %uns, %s: %s}\n", at + draw_nanoseconds(draft), undoing, target);
}

static void put_change(Draft *draft)
{
    put("- {at: %uns, ", draw_nanoseconds(draft));
    put("change: %s, ", some_ports(draft));
    put("%s}\n", one_of(draft, "ber: 0|ber: 1e-5|raw_ber: 1e-4|ber: 0.5|speed: SDR|speed: NDR|"
                               "width: 1x|width: 12x|dead_lane: 0|dead_lane: 2|dead_lane: none"));
}

static void put_failure(Draft *draft)
{
    unsigned kind = below(draft, 8);
    const char *manager =
        draft->manager_count ? draft->managers[below(draft, draft->manager_count)] : NULL;
    if (kind == 0)
        put_upset(draft, "power_off", "power_on", any_of(draft, draft->nodes));
    else if (kind == 1 && manager)
        put_upset(draft, "stop_sm", "start_sm", manager);
    else if (kind == 2 && draft->manager_count > 1)
        put_upset(draft, "start_sm", "stop_sm", manager);
    else if (kind == 3)
        put_upset(draft, "power_off", "power_on",
                  manager && one_in(draft, 3) ? manager : any_of(draft, draft->nodes));
    else if (kind == 4)
        put_change(draft);
    else if (kind == 5)
        put_upset(draft, "disable", "enable", some_ports(draft));
    else
        put_upset(draft, "unplug", "plug", some_ports(draft));
}

void draw_events(Draft *draft)
{
    put("events:\n");
    for (unsigned left = draft->has[WITH_FAILURES] ? 1 + below(draft, 4) : 0; left > 0; left--)
        put_failure(draft);
    for (unsigned left = draft->has[WITH_MULTICAST] ? below(draft, 5) / 2 : 0; left > 0; left--) {
        put("- {at: %uns, group: g, ", draw_nanoseconds(draft));
        put("%s: ", one_of(draft, "join|leave"));
        put("%s}\n", any_of(draft, draft->neighbours));
    }
    if (draft->has[WITH_NOISE] && one_in(draft, 2))
        put("- {at: %s, change: '*:*', ber: 0}\n", one_of(draft, "20us|1ms|1s"));
}
