#include "tools/keys/schema.h"

#include "models/workload/kind.h"
#include "tools/keys/values.h"
#include "tools/scenario/keys.h"

static char *key_pattern(const char *key)
{
    g_autofree char *word = word_pattern(key);
    return g_strconcat("^", word, "$", NULL);
}

static json_t *lacks_key(const char *key)
{
    g_autofree char *pattern = key_pattern(key);
    return json_pack("{s:{s:{s:s}}}", "propertyNames", "not", "pattern", pattern);
}

/* A section with nothing under it is null. */
static json_t *new_map(void)
{
    return json_pack("{s:[s, s], s:{}, s:{}, s:b}", "type", "object", "null", "properties",
                     "patternProperties", "additionalProperties", false);
}

/* `definition` names the schema of the value. The first to claim a key has it. */
static void add_key(json_t *map, const char *key, const char *definition)
{
    json_t *properties = json_object_get(map, "properties");
    if (json_object_get(properties, key))
        return;
    g_autofree char *pattern = key_pattern(key);
    json_object_set_new(properties, key, reference(definition));
    json_object_set_new(json_object_get(map, "patternProperties"), pattern, reference(definition));
}

/* `required` alone would miss a key's other spellings. */
static void require_key(json_t *map, const char *key)
{
    if (!json_object_get(map, "allOf"))
        json_object_set_new(map, "allOf", json_array());
    json_array_append_new(
        json_object_get(map, "allOf"),
        json_pack("{s:o, s:{s:[s]}}", "if", lacks_key(key), "then", "required", key));
}

/* `owner` is the section that declares the key. */
static void add_param(json_t *definitions, json_t *map, const char *owner, const ParamGroup *group,
                      const Param *param)
{
    g_autofree char *name = g_strconcat(owner, ".", param->name, NULL);
    json_object_set_new(definitions, name, value_schema(group, param));
    add_key(map, param->name, name);
}

static void add_group(json_t *definitions, json_t *map, const char *owner, const ParamGroup *group)
{
    for (size_t i = 0; i < group->count; i++)
        add_param(definitions, map, owner, group, &group->params[i]);
}

static json_t *map_of_group(json_t *definitions, const char *owner, const ParamGroup *group)
{
    json_t *map = new_map();
    add_group(definitions, map, owner, group);
    for (size_t i = 0; i < group->count; i++)
        if (g_str_has_suffix(group->params[i].help, " Required."))
            require_key(map, group->params[i].name);
    return map;
}

static const char *owner_of(const ParamGroup *group)
{
    const Section *section = scenario_sections;
    while (section->group != group)
        section++;
    return section->name;
}

/* An entry that has a workload's key takes that workload's keys before those of a flow. */
static json_t *add_workloads(json_t *definitions, json_t *flow)
{
    json_t *entry = flow;
    for (const WorkloadKind *const *kind = workload_kinds; *kind; kind++) {
        const char *key = (*kind)->key;
        const ParamGroup *params = (*kind)->params;
        json_t *map = map_of_group(definitions, key, params);
        add_group(definitions, map, "traffic", &traffic_params);
        /* A flow never has this key, but an editor is to offer it. */
        add_param(definitions, flow, key, params, params_find(params, key, NULL));
        entry = json_pack("{s:o, s:o, s:o}", "if", lacks_key(key), "then", entry, "else", map);
    }
    return entry;
}

static json_t *section_schema(json_t *definitions, const Section *section)
{
    json_t *map = map_of_group(definitions, section->name, section->group);
    for (const ParamGroup *const *group = section->also; *group; group++)
        add_group(definitions, map, owner_of(*group), *group);
    if (section->group == &traffic_params)
        map = add_workloads(definitions, map);
    if (!section->is_list)
        return map;
    g_autofree char *entry = g_strconcat(section->name, "-entry", NULL);
    json_object_set_new(definitions, entry, map);
    return one_or_many(entry);
}

json_t *scenario_schema(void)
{
    json_t *definitions = json_object();
    define_value_types(definitions);
    json_t *top = map_of_group(definitions, "top", &top_params);
    json_object_set_new(top, "type", json_string("object"));
    for (const Section *section = scenario_sections; section->name; section++) {
        json_t *schema = json_pack("{s:s}", "description", section->help);
        json_object_update_new(schema, section_schema(definitions, section));
        json_object_set_new(definitions, section->name, schema);
        add_key(top, section->name, section->name);
    }
    json_t *schema = json_pack("{s:s, s:s}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "description", "An ibfab scenario");
    json_object_update_new(schema, top);
    json_object_set_new(schema, "definitions", definitions);
    return schema;
}
