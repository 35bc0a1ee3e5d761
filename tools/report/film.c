/* Each port fills a reel of its own, so shards share nothing. The first shots of the whole fabric
 * are among the first of each reel. */
#include "tools/report/film.h"

#include "models/link/damage.h"
#include "models/link/transmit.h"
#include "tools/capture/local_route.h"
#include "tools/results/flows.h"
#include "tools/wire/labels.h"

enum { MOST_SHOTS = 5000 };

typedef struct {
    SimTime start, end; /* from its first bit out to its last bit in */
    uint32_t port;
    bool is_link_packet;
    union {
        struct {
            Packet packet; /* owns a copy of its annex */
            Credits credits;
        };
        FlowControl flow_control;
    };
} Shot;

typedef struct {
    Tap tap;
    const Film *film;
    uint32_t port;
    GArray *shots;
} Reel;

struct Film {
    const Fabric *fabric;
    LocalRoutes *routes;
    Reel *reels;
    uint32_t reel_count;
    GPtrArray *cut; /* the Shots that are kept, in order; NULL until it stops */
    bool is_whole;
};

/* NULL if there is no room. A reel takes one too many, to show that the film is not whole. */
static Shot *add_shot(Reel *reel, const Port *port, SimTime time, unsigned length)
{
    if (reel->film->cut || reel->shots->len > MOST_SHOTS)
        return NULL;
    Shot shot = {.start = time,
                 .end = time + port_wire_time(port, length) + port->delay,
                 .port = reel->port};
    g_array_append_val(reel->shots, shot);
    return &g_array_index(reel->shots, Shot, reel->shots->len - 1);
}

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port, SimTime time,
                       const Packet *packet)
{
    Shot *shot = add_shot((Reel *)tap, port, time, packet->length);
    if (!shot)
        return;
    shot->packet = *packet;
    if (packet->flags & PACKET_HAS_ANNEX)
        shot->packet.annex = g_memdup2(packet->annex, sizeof(Annex));
    shot->credits = packet->vl == MANAGEMENT_VL ? (Credits){0} : port->lanes[packet->vl].credits;
}

static void see_flow_control(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port,
                             SimTime time, FlowControl contents)
{
    Shot *shot = add_shot((Reel *)tap, port, time, FLOW_CONTROL_BYTES);
    if (!shot)
        return;
    shot->is_link_packet = true;
    shot->flow_control = contents;
}

static void shot_clear(void *data)
{
    Shot *shot = data;
    if (!shot->is_link_packet && shot->packet.flags & PACKET_HAS_ANNEX)
        g_free(shot->packet.annex);
}

static PortRef ref_of(const Film *film, uint32_t port)
{
    return film->fabric->topology->cables[port / 2].ends[port % 2];
}

Film *film_start(const Fabric *fabric)
{
    Film *film = g_new(Film, 1);
    uint32_t ports = 2 * fabric->topology->cable_count;
    *film = (Film){.fabric = fabric, .reels = g_new(Reel, ports), .reel_count = ports};
    film->routes = g_memdup2(&(LocalRoutes){.fabric = fabric}, sizeof(LocalRoutes));
    for (uint32_t i = 0; i < ports; i++) {
        film->reels[i] = (Reel){{.packet = see_packet, .flow_control = see_flow_control},
                                film,
                                i,
                                g_array_new(FALSE, FALSE, sizeof(Shot))};
        g_array_set_clear_func(film->reels[i].shots, shot_clear);
        port_add_tap(fabric_port(fabric, ref_of(film, i)), &film->reels[i].tap);
    }
    return film;
}

void film_free(Film *film)
{
    for (uint32_t i = 0; i < film->reel_count; i++)
        g_array_unref(film->reels[i].shots);
    g_free(film->reels);
    local_routes_clear(film->routes);
    g_free(film->routes);
    g_clear_pointer(&film->cut, g_ptr_array_unref);
    g_free(film);
}

static int compare_shots(const void *a, const void *b)
{
    const Shot *left = *(Shot *const *)a, *right = *(Shot *const *)b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (int)left->port - (int)right->port;
}

void film_stop(Film *film)
{
    if (film->cut)
        return;
    film->cut = g_ptr_array_new();
    for (const Reel *reel = film->reels; reel < film->reels + film->reel_count; reel++)
        for (unsigned i = 0; i < reel->shots->len; i++)
            g_ptr_array_add(film->cut, &g_array_index(reel->shots, Shot, i));
    g_ptr_array_sort(film->cut, compare_shots);
    film->is_whole = film->cut->len <= MOST_SHOTS;
    g_ptr_array_set_size(film->cut, (int)MIN(film->cut->len, MOST_SHOTS));
}

void film_check(Film *film, SimTime now)
{
    unsigned begun = 0;
    for (const Reel *reel = film->reels; reel < film->reels + film->reel_count; reel++) {
        unsigned count = reel->shots->len;
        while (count && g_array_index(reel->shots, Shot, count - 1).start >= now)
            count--;
        begun += count;
    }
    if (begun > MOST_SHOTS)
        film_stop(film);
}

static size_t render(const Film *film, const Shot *shot, uint8_t bytes[MAX_PACKET_BYTES])
{
    if (shot->is_link_packet) {
        flow_control_render(&shot->flow_control, bytes);
        return FLOW_CONTROL_BYTES;
    }
    GlobalRoute route = local_route(film->routes, ref_of(film, shot->port), &shot->packet);
    return render_as_received(&shot->packet, &route, bytes);
}

static json_t *parts_json(const Film *film, const Shot *shot)
{
    uint8_t bytes[MAX_PACKET_BYTES];
    size_t length = render(film, shot, bytes);
    g_autoptr(GArray) parts = packet_dissect(bytes, length, shot->is_link_packet);
    json_t *list = json_array();
    for (unsigned i = 0; i < parts->len; i++) {
        const PacketPart *part = &g_array_index(parts, PacketPart, i);
        g_autoptr(GArray) fields = part_fields(part, bytes);
        json_t *values = json_object();
        for (unsigned j = 0; j < fields->len; j++) {
            const WireField *field = &g_array_index(fields, WireField, j);
            json_object_set_new(values, field->name, json_string(field->shown.text));
        }
        json_array_append_new(list, json_pack("{ss si so}", "name", part->name, "bytes",
                                              part->length, "fields", values));
    }
    return list;
}

static json_t *contents_json(const Shot *shot)
{
    if (shot->is_link_packet)
        return json_pack("{ss ss si si}", "kind", "credit", "name", "Flow control", "vl",
                         shot->flow_control.vl, "fccl", shot->flow_control.fccl);
    const Packet *packet = &shot->packet;
    return json_pack("{ss ss si si si sb}", "kind", packet->payload ? "data" : "bare", "name",
                     packet->flags & PACKET_MAD ? "MAD" : opcodes[packet->opcode].name, "vl",
                     packet->vl, "fctbs", shot->credits.fctbs, "credits",
                     credits_available(&shot->credits), "damaged", packet->flags & PACKET_DAMAGED);
}

json_t *film_json(const Film *film)
{
    SimTime zero = film->fabric->time_zero;
    json_t *shots = json_array();
    for (unsigned i = 0; i < film->cut->len; i++) {
        const Shot *shot = film->cut->pdata[i];
        json_t *json = json_pack(
            "{si so so so}", "port", shot->port, "start", nanoseconds_json(shot->start - zero),
            "end", nanoseconds_json(shot->end - zero), "parts", parts_json(film, shot));
        json_object_update_new(json, contents_json(shot));
        json_array_append_new(shots, json);
    }
    return json_pack("{sb so}", "whole", film->is_whole, "shots", shots);
}
