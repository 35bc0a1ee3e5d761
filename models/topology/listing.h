/* ibnetdiscover and ibsim list each cable twice, once from each end, and may name a node before
 * they define it. A listing gathers the nodes and the ends, then checks that the ends agree. */
#pragma once

#include "models/topology/graph.h"
#include "models/topology/source.h"

typedef struct {
    bool has_speed, has_width;
    LinkSpeed speed;
    LinkWidth width;
} ListedRate;

typedef struct {
    uint32_t node;
    uint64_t port, peer_port; /* as written: checked when the cables are joined */
    const char *peer_id;
    uint64_t guid, peer_guid; /* of the ports; 0 if not stated */
    uint64_t lid, lmc;
    ListedRate rate;
    bool measured; /* the line has a dump's remarks */
    int line;
    bool unterminated;
} ListedEnd;

typedef struct Listing Listing;

Listing *listing_new(const Source *source);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* Copies `node`, but for its ports, and returns its index, or TOPO_NONE with the cause alone. `id`
 * is what the file's port lines call it. `lid` is a switch's. */
uint32_t listing_add_node(Listing *listing, const char *id, const TopoNode *node, uint64_t lid,
                          int line, GError **error);
uint32_t listing_find_node(const Listing *listing, const char *id);
/* For a format that states no radix: gives a node at least `port_count` ports. */
bool listing_widen_node(Listing *listing, uint32_t index, uint8_t port_count, GError **error);
void listing_add_end(Listing *listing, const ListedEnd *end);

/* Joins the ends into cables and hands over the graph. Errors have their file and line. */
Topology *listing_finish(Listing *listing, GError **error);

/* Reads `4xEDR` or `4x EDR`. Question marks, which a port that is down shows, state nothing. */
bool scan_rate(const char **at, ListedRate *rate, GError **error);
