/* One reader for each format. Errors have their file and line. A graph that a reader returns may
 * lack GUIDs, and may have no cables. */
#pragma once

#include "models/topology/graph.h"
#include "models/topology/source.h"

/* ibnetdiscover's output, plain or grouped, and ibsim's net files: the same records, of which
 * ibsim needs fewer parts. */
bool is_net_file(const Source *source);
Topology *read_net_file(const Source *source, GError **error);

/* `ibnetdiscover -p`: a line for each port. */
bool is_port_list(const Source *source);
Topology *read_port_list(const Source *source, GError **error);

/* iblinkinfo's output, with or without --line. */
bool is_link_info(const Source *source);
Topology *read_link_info(const Source *source, GError **error);

bool is_dot(const Source *source);
Topology *read_dot(const Source *source, GError **error);
