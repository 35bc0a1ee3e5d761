#include "models/topology/dot_attributes.h"

#include <inttypes.h>
#include <string.h>

#include "models/topology/scan.h"
#include "sim/error.h"
#include "sim/params.h"
#include "sim/units.h"

/* Graphviz's attributes, each between spaces. */
static const char drawing_attributes[] =
    " _background _draw_ _hdraw_ _hldraw_ _ldraw_ _tdraw_ _tldraw_ area arrowhead arrowsize"
    " arrowtail bb beautify bgcolor center charset class cluster clusterrank color colorscheme"
    " comment compound concentrate constraint Damping decorate defaultdist dim dimen dir"
    " diredgeconstraints distortion dpi edgehref edgetarget edgetooltip edgeURL epsilon esep"
    " fillcolor fixedsize fontcolor fontname fontnames fontpath fontsize forcelabels gradientangle"
    " group head_lp headclip headhref headlabel headtarget headtooltip headURL height href id image"
    " imagepath imagepos imagescale inputscale K key label label_scheme labelangle labeldistance"
    " labelfloat labelfontcolor labelfontname labelfontsize labelhref labeljust labelloc"
    " labeltarget labeltooltip labelURL landscape layer layerlistsep layers layerselect layersep"
    " layout len levels levelsgap lhead lheight linelength lp ltail lwidth margin maxiter mclimit"
    " mindist minlen mode model newrank nodesep nojustify normalize notranslate nslimit nslimit1"
    " oneblock ordering orientation outputorder overlap overlap_scaling overlap_shrink pack"
    " packmode pad page pagedir pencolor penwidth peripheries pin pos quadtree quantum rank rankdir"
    " ranksep ratio rects regular remincross repulsiveforce resolution root rotate rotation"
    " samehead sametail samplepoints scale searchsize sep shape shapefile showboxes sides size skew"
    " smoothing sortv splines start style stylesheet tail_lp tailclip tailhref taillabel"
    " tailtarget tailtooltip tailURL target TBbalance tooltip truecolor URL vertices viewport"
    " voro_margin weight xdotversion xlabel xlp z ";

typedef struct Attribute Attribute;
struct Attribute {
    int object_kind;
    const char *name;
    bool (*set)(const Attribute *attribute, const char *value, void *field, GError **error);
    size_t offset;
    uint64_t min, max;
};

static bool set_number(const Attribute *attribute, const char *value, void *field, GError **error)
{
    uint64_t *number = field;
    const char *at = value;
    if (scan_number(&at, number) && !*at && *number >= attribute->min && *number <= attribute->max)
        return true;
    if (attribute->max == UINT64_MAX)
        return fail(error, "'%s' is not a GUID, such as \"0x0002c9030002847c\"", value);
    return fail(error, "'%s' is not a number from %" PRIu64 " to %" PRIu64, value, attribute->min,
                attribute->max);
}

static bool set_text(const Attribute *attribute G_GNUC_UNUSED, const char *value, void *field,
                     GError **error G_GNUC_UNUSED)
{
    *(const char **)field = value;
    return true;
}

static bool set_kind(const Attribute *attribute G_GNUC_UNUSED, const char *value, void *field,
                     GError **error)
{
    static const char *const names[] = {"switch", "hca", "tca", "ca", "router", NULL};
    static const NodeKind kinds[] = {NODE_SWITCH, NODE_CA, NODE_CA, NODE_CA, NODE_ROUTER};
    int index = 0;
    bool known = parse_choice(value, names, &index, error);
    DotNode *node = field;
    node->kind = kinds[index];
    node->is_target = g_str_equal(names[index], "tca");
    return known;
}

static bool set_speed(const Attribute *attribute G_GNUC_UNUSED, const char *value, void *field,
                      GError **error)
{
    TopoCable *cable = field;
    int index = 0;
    cable->has_speed = parse_choice(value, speed_names, &index, error);
    cable->speed = index;
    return cable->has_speed;
}

static bool set_width(const Attribute *attribute G_GNUC_UNUSED, const char *value, void *field,
                      GError **error)
{
    TopoCable *cable = field;
    int index = 0;
    cable->has_width = parse_choice(value, width_names, &index, error);
    cable->width = index;
    return cable->has_width;
}

static bool set_cable(const Attribute *attribute G_GNUC_UNUSED, const char *value, void *field,
                      GError **error)
{
    int index = 0;
    bool known = parse_choice(value, cable_kind_names, &index, error);
    ((TopoCable *)field)->kind = index;
    return known;
}

static bool set_length(const Attribute *attribute G_GNUC_UNUSED, const char *value, void *field,
                       GError **error)
{
    TopoCable *cable = field;
    cable->has_length = parse_length(value, &cable->length_m, error);
    if (cable->has_length && cable->length_m > CABLE_MAX_LENGTH_M)
        return fail(error, "'%s' is more than %g km", value, CABLE_MAX_LENGTH_M / 1e3);
    return cable->has_length;
}

static const Attribute attributes[] = {
    {AGNODE, "type", set_kind, 0, 0, 0},
    {AGNODE, "description", set_text, offsetof(DotNode, description), 0, 0},
    {AGNODE, "ports", set_number, offsetof(DotNode, ports), 1, TOPO_MAX_PORTS},
    {AGNODE, "guid", set_number, offsetof(DotNode, guid), 1, UINT64_MAX},
    {AGNODE, "sysimgguid", set_number, offsetof(DotNode, system_guid), 1, UINT64_MAX},
    {AGNODE, "vendid", set_number, offsetof(DotNode, vendor_id), 0, 0xFFFFFF},
    {AGNODE, "devid", set_number, offsetof(DotNode, device_id), 0, UINT16_MAX},
    {AGNODE, "lid", set_number, offsetof(DotNode, lid), 1, MAX_UNICAST_LID},
    {AGEDGE, "speed", set_speed, offsetof(DotEdge, cable), 0, 0},
    {AGEDGE, "width", set_width, offsetof(DotEdge, cable), 0, 0},
    {AGEDGE, "length", set_length, offsetof(DotEdge, cable), 0, 0},
    {AGEDGE, "cable", set_cable, offsetof(DotEdge, cable), 0, 0},
    {AGEDGE, "tailport", set_number, offsetof(DotEdge, ports[0]), 1, TOPO_MAX_PORTS},
    {AGEDGE, "headport", set_number, offsetof(DotEdge, ports[1]), 1, TOPO_MAX_PORTS},
    {AGEDGE, "tailguid", set_number, offsetof(DotEdge, guids[0]), 1, UINT64_MAX},
    {AGEDGE, "headguid", set_number, offsetof(DotEdge, guids[1]), 1, UINT64_MAX},
    {AGEDGE, "taillid", set_number, offsetof(DotEdge, lids[0]), 1, MAX_UNICAST_LID},
    {AGEDGE, "headlid", set_number, offsetof(DotEdge, lids[1]), 1, MAX_UNICAST_LID},
};

/* A node's width is Graphviz's, in inches; "4x" there is a cable's width in the wrong place. */
static bool is_for_drawing(int object_kind, const char *name, const char *value)
{
    if (g_str_equal(name, "width"))
        return object_kind == AGNODE && !value[strspn(value, "0123456789.")];
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    return strcasestr(drawing_attributes, spaced) != NULL;
}

static bool fail_unknown(int object_kind, const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (attributes[i].object_kind == object_kind)
            g_strv_builder_add(builder, attributes[i].name);
    g_auto(GStrv) drawing = g_strsplit(drawing_attributes + 1, " ", -1);
    g_strv_builder_addv(builder, (const char **)drawing);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    g_autofree char *hint = suggest(name, (const char *const *)known);
    return fail(error, "unknown attribute '%s'%s", name, hint);
}

bool dot_apply_attribute(int object_kind, const char *name, const char *value, void *object,
                         GError **error)
{
    const Attribute *attribute = NULL;
    for (size_t i = 0; !attribute && i < G_N_ELEMENTS(attributes); i++)
        if (g_ascii_strcasecmp(name, attributes[i].name) == 0)
            attribute = &attributes[i];
    if (attribute && attribute->object_kind == object_kind) {
        if (attribute->set(attribute, value, G_STRUCT_MEMBER_P(object, attribute->offset), error))
            return true;
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    if (is_for_drawing(object_kind, name, value))
        return true;
    if (!attribute)
        return fail_unknown(object_kind, name, error);
    const char *owner = attribute->object_kind == AGNODE ? "node" : "edge";
    return fail(error, "'%s' belongs on each %s, or in a default: %s [%s=...]", name, owner, owner,
                attribute->name);
}
