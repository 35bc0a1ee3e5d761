#include "models/routing/multicast_tree.h"

#include "models/topology/names.h"
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

enum { MLID = 0xC000 };

static GArray *tree_for(const Topology *topology, const bool *is_weak, uint16_t mlid,
                        const GArray *members)
{
    g_autofree bool *none = g_new0(bool, topology->cable_count);
    g_autoptr(TreePlanner) planner = tree_planner_new(topology, is_weak ? is_weak : none);
    return multicast_tree(planner, mlid, (const TreeMember *)members->data, members->len);
}

static GArray *some_hosts(const Topology *topology, unsigned percent, Random *random)
{
    g_autoptr(GArray) hosts = topology_hosts(topology);
    GArray *members = g_array_new(FALSE, FALSE, sizeof(TreeMember));
    for (unsigned i = 0; i < hosts->len; i++) {
        TreeMember member = {g_array_index(hosts, PortRef, i),
                             percent == 100 || random_below(random, 4) > 0};
        if (random_below(random, 100) < percent)
            g_array_append_val(members, member);
    }
    return members;
}

static bool has_output(const GArray *outputs, PortRef port)
{
    for (unsigned i = 0; i < outputs->len; i++)
        if (port_ref_equal(g_array_index(outputs, PortRef, i), port))
            return true;
    return false;
}

/* By node: the copies that reach it when `sender` sends one packet. No switch may get two. */
static unsigned *flood(const Topology *topology, const GArray *outputs, PortRef sender)
{
    unsigned *copies = g_new0(unsigned, topology->node_count);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(PortRef));
    g_array_append_val(arrivals, topology_port(topology, sender)->peer);
    for (unsigned i = 0; i < arrivals->len; i++) {
        PortRef at = g_array_index(arrivals, PortRef, i);
        if (copies[at.node]++)
            ck_abort_msg("%s gets two copies", topology->nodes[at.node].description);
        for (unsigned o = 0; o < outputs->len; o++) {
            PortRef output = g_array_index(outputs, PortRef, o);
            if (output.node == at.node && output.port != at.port)
                g_array_append_val(arrivals, topology_port(topology, output)->peer);
        }
    }
    return copies;
}

static const char *const fabrics[] = {"fat-tree:k=4", "leaf-spine:leaves=6,spines=4,hosts=3",
                                      "ring:switches=7", "star:hosts=5"};

TEST_ROWS(each_receiver_gets_one_copy_and_no_other_host_any, 40)
{
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric(fabrics[_i % G_N_ELEMENTS(fabrics)]);
    g_autoptr(Topology) topology =
        disturb_fabric(whole, (Damage){.gain_host = 10, .gain_cable = 20}, &random);
    g_autofree bool *is_weak = g_new(bool, topology->cable_count);
    for (uint32_t cable = 0; cable < topology->cable_count; cable++)
        is_weak[cable] = random_below(&random, 5) == 0;
    g_autoptr(GArray) members = some_hosts(topology, 50, &random);
    g_autoptr(GArray) outputs = tree_for(topology, is_weak, MLID + _i, members);
    const TreeMember *all = (const TreeMember *)members->data;
    for (const TreeMember *sender = all; sender < all + members->len; sender++) {
        g_autofree unsigned *copies = flood(topology, outputs, sender->port);
        for (const TreeMember *member = all; member < all + members->len; member++)
            copies[member->port.node] -= member != sender && member->receives;
        for (uint32_t node = 0; node < topology->node_count; node++)
            ck_assert(topology->nodes[node].kind == NODE_SWITCH || copies[node] == 0);
    }
}

/* 16 hosts, and both ways on 8 cables above the leaves and 4 above those. */
TEST(a_full_tree_on_a_fat_tree_hangs_from_one_core)
{
    g_autoptr(Topology) topology = load_fabric("fat-tree:k=4");
    g_autoptr(GArray) members = some_hosts(topology, 100, &(Random){1});
    g_autoptr(GHashTable) cores = g_hash_table_new(NULL, NULL);
    for (unsigned group = 0; group < 32; group++) {
        g_autoptr(GArray) outputs = tree_for(topology, NULL, MLID + group, members);
        ck_assert_uint_eq(outputs->len, 16 + 2 * (8 + 4));
        for (unsigned i = 0; i < outputs->len; i++) {
            char *name = topology->nodes[g_array_index(outputs, PortRef, i).node].description;
            if (g_str_has_prefix(name, "core"))
                g_hash_table_add(cores, name);
        }
    }
    ck_assert_uint_eq(g_hash_table_size(cores), 4);
}

TEST_ROWS(a_new_member_moves_no_branch, G_N_ELEMENTS(fabrics))
{
    g_autoptr(Topology) topology = load_fabric(fabrics[_i]);
    g_autoptr(GArray) members = some_hosts(topology, 100, &(Random){1});
    g_autoptr(GArray) whole = tree_for(topology, NULL, MLID, members);
    while (g_array_remove_index(members, members->len / 3)->len) {
        g_autoptr(GArray) part = tree_for(topology, NULL, MLID, members);
        ck_assert_uint_lt(part->len, whole->len);
        for (unsigned i = 0; i < part->len; i++)
            ck_assert(has_output(whole, g_array_index(part, PortRef, i)));
    }
}

TEST(members_of_one_leaf_need_no_spine)
{
    g_autoptr(Topology) topology = load_fabric("leaf-spine:leaves=4,spines=2,hosts=3");
    g_autoptr(GArray) members = some_hosts(topology, 100, &(Random){1});
    g_autoptr(GArray) outputs = tree_for(topology, NULL, MLID, g_array_set_size(members, 3));
    ck_assert_uint_eq(outputs->len, 3);
}

TEST_ROWS(a_tree_keeps_off_weak_cables_where_it_can, 8)
{
    g_autoptr(Topology) topology = load_fabric("leaf-spine:leaves=4,spines=3,hosts=2");
    g_autofree bool *is_weak = g_new0(bool, topology->cable_count);
    is_weak[topology->nodes[node_called(topology, "spine0")].ports[1].cable] = true;
    is_weak[topology->nodes[node_called(topology, "spine2")].ports[3].cable] = true;
    g_autoptr(GArray) members = some_hosts(topology, 100, &(Random){1});
    g_autoptr(GArray) outputs = tree_for(topology, is_weak, MLID + _i, members);
    ck_assert_uint_eq(outputs->len, 8 + 2 * 4);
    for (unsigned port = 1; port <= 4; port++)
        ck_assert(has_output(outputs, (PortRef){node_called(topology, "spine1"), port}));
}
