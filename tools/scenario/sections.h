/* The steps that load a scenario's sections. Each may use what those above it have loaded. */
#pragma once

#include "tools/scenario/keys.h"
#include "tools/scenario/scenario.h"

typedef struct {
    Scenario *scenario;
    const DocNode *root;
    GPtrArray *warnings;
} Loader;

bool load_opensm_file(const Loader *loader, GError **error);
bool load_links(const Loader *loader, GError **error);   /* with `overrides` and `qos` */
bool load_manager(const Loader *loader, GError **error); /* `sm` and `managers` */
/* `adaptive_routing` and `congestion_control` */
bool load_switching(const Loader *loader, GError **error);
bool load_partitions(const Loader *loader, GError **error);
bool load_groups(const Loader *loader, GError **error);
bool load_traffic(const Loader *loader, GError **error);
bool load_events(const Loader *loader, GError **error);
bool check_audiences(const Loader *loader, GError **error);
bool load_capture(const Loader *loader, GError **error);

/* Warns of the keys of `links`, or of an override, that do nothing on any of its cables. `ports`
 * is NULL for all cables. */
void warn_of_idle_keys(const Loader *loader, const DocNode *entry, const GArray *ports);
/* Seats every manager, once `sm` and `subnets` are loaded. */
bool place_managers(const Loader *loader, GError **error);
/* Appends the ports of the managers on a node, or a list of nodes. */
bool match_managers(const Loader *loader, const DocNode *nodes, bool may_be_new, GArray *ports,
                    GError **error);

/* Makes `traffic` a list whose entries all have names, so that a --set can use them. */
void name_traffic(Document *document);

/* Sets the defaults, then loads a section that is a plain map. */
bool load_section(const Loader *loader, const char *name, const ParamGroup *group, void *settings,
                  GError **error);
void warn_in(const Loader *loader, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Appends the cabled ports that a pattern, or a list of patterns, names. */
bool match_ports(const Loader *loader, const DocNode *patterns, GArray *ports, GError **error);
/* The same for hosts, of which there may be none. */
bool match_hosts(const Loader *loader, const DocNode *patterns, GArray *ports, GError **error);
/* Where the file is that a value names. The scenario keeps the path, as one not to write to. */
const char *input_path(const Loader *loader, const DocNode *name);
/* NULL if no manager is installed there. */
const ManagerSeat *manager_seat_in(const Scenario *scenario, uint32_t node);
/* Gives the full member's P_Key. */
bool find_partition(const Loader *loader, const DocNode *name, uint16_t *pkey, GError **error);
Audience *find_audience(const Loader *loader, const DocNode *name, GError **error);
/* Finds or makes the group of a multicast, and notes its sender. */
bool load_audience(const Loader *loader, const DocNode *entry, Traffic *traffic, GError **error);
