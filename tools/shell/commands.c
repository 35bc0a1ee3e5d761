#include "tools/shell/commands.h"

#include "sim/error.h"
#include "tools/output/text_table.h"

typedef struct {
    const char *title;
    bool sends_mads; /* and so takes the options that all of infiniband-diags take */
    const ShellCommand *const *tables; /* each ends with an empty row, and the list with NULL */
} CommandGroup;

static const CommandGroup command_groups[] = {
    {"The simulation", false,
     (const ShellCommand *const[]){session_commands, traffic_commands, event_commands,
                                   lane_commands, NULL}},
    {"infiniband-diags, by MADs from where you are logged in", true,
     (const ShellCommand *const[]){ibstat_commands, ibportstate_commands, ibnetdiscover_commands,
                                   iblinkinfo_commands, ibroute_commands, ibtracert_commands,
                                   perfquery_commands, ibqueryerrors_commands, sminfo_commands,
                                   smpquery_commands, ibping_commands, NULL}},
    {"A switch's console", false, (const ShellCommand *const[]){console_commands, NULL}},
    {0},
};

const ShellOption mad_options[] = {
    {'C', "Ca", "NAME", "The adapter to send from"},
    {'P', "Port", "PORT", "Its port to send from"},
    {'t', "timeout", "MS", "How long to wait for each answer; by default sm.timeout"},
    {0},
};

static void add_group(GPtrArray *commands, const CommandGroup *group)
{
    for (const ShellCommand *const *table = group->tables; *table; table++)
        for (const ShellCommand *command = *table; command->name; command++)
            g_ptr_array_add(commands, (void *)command);
}

GPtrArray *all_commands(void)
{
    GPtrArray *commands = g_ptr_array_new();
    for (const CommandGroup *group = command_groups; group->title; group++)
        add_group(commands, group);
    return commands;
}

bool sends_mads(const ShellCommand *command)
{
    g_autoptr(GPtrArray) senders = g_ptr_array_new();
    for (const CommandGroup *group = command_groups; group->title; group++)
        if (group->sends_mads)
            add_group(senders, group);
    return g_ptr_array_find(senders, command, NULL);
}

static unsigned word_count(const char *name)
{
    unsigned count = 1;
    for (; *name; name++)
        count += *name == ' ';
    return count;
}

/* As they would be spelled in a command's name. */
static char *first_words(char **words, unsigned count)
{
    GString *joined = g_string_new(words[0]);
    for (unsigned i = 1; i < count && words[i]; i++)
        g_string_append_printf(joined, " %s", words[i]);
    return g_strdelimit(g_string_free(g_string_ascii_down(joined), FALSE), "-", '_');
}

/* The nearest name, of whatever length, or else the names that start with the first word. */
static char *hint_for(const GPtrArray *commands, char **words)
{
    enum { MOST_WORDS = 3 };
    g_autofree const char **names = g_new0(const char *, commands->len + 1);
    g_autoptr(GString) relatives = g_string_new(NULL);
    g_autofree char *first = first_words(words, 1);
    for (unsigned i = 0; i < commands->len; i++) {
        const ShellCommand *command = commands->pdata[i];
        names[i] = command->name;
        if (command->help && strlen(first) > 2 && g_str_has_prefix(command->name, first))
            g_string_append_printf(relatives, "%s'%s'", relatives->len ? " or " : "", names[i]);
    }
    for (unsigned count = MOST_WORDS; count > 0; count--) {
        g_autofree char *typed = first_words(words, count);
        g_autofree char *hint = suggest(typed, names);
        if (*hint)
            return g_steal_pointer(&hint);
    }
    return relatives->len ? g_strdup_printf("; did you mean %s?", relatives->str)
                          : g_strdup("; 'help' lists the commands");
}

const ShellCommand *find_command(char **words, unsigned *used, GError **error)
{
    g_autoptr(GPtrArray) commands = all_commands();
    unsigned typed_words = 1;
    for (unsigned i = 0; i < commands->len; i++) {
        const ShellCommand *command = commands->pdata[i];
        *used = word_count(command->name);
        g_autofree char *typed = first_words(words, *used);
        if (g_str_equal(typed, command->name)) {
            while (!command->help)
                command--;
            return command;
        }
        if (g_ascii_strncasecmp(words[0], command->name, strcspn(command->name, " ")) == 0)
            typed_words = MAX(typed_words, *used);
    }
    g_autofree char *typed = first_words(words, typed_words);
    g_autofree char *hint = hint_for(commands, words);
    fail(error, "unknown command '%.80s'%s", typed_words > 1 ? typed : words[0], hint);
    return NULL;
}

static void add_row(TextTable *table, char *name, const char *help)
{
    text_table_add(table, PLAIN, g_strdup(""));
    text_table_add(table, PLAIN, name);
    text_table_add(table, PLAIN, g_strdup(help));
}

void print_command_list(FILE *out)
{
    for (const CommandGroup *group = command_groups; group->title; group++) {
        g_autoptr(GPtrArray) commands = g_ptr_array_new();
        add_group(commands, group);
        screen_print_line(screen_of(out), HEADING, "%s", group->title);
        TextTable table = text_table("lll");
        for (unsigned i = 0; i < commands->len; i++) {
            const ShellCommand *command = commands->pdata[i];
            if (command->help)
                add_row(&table, g_strdup(command->name), command->help);
        }
        text_table_finish(&table, screen_of(out));
        fputc('\n', out);
    }
    fputs("'help COMMAND' says more. A line may end in '| PROGRAM' or '> FILE'.\n", out);
}

static void add_options(TextTable *table, const ShellOption *option)
{
    for (; option && option->key; option++) {
        g_autofree char *letter = g_strdup_printf("-%c, ", option->key);
        add_row(table,
                g_strconcat(option->key > ' ' ? letter : "    ", "--", option->name,
                            option->value ? " " : "", option->value, NULL),
                option->help);
    }
}

void print_command_help(FILE *out, const ShellCommand *command)
{
    fprintf(out, "Usage: %s%s%s%s\n%s\n", command->name, sends_mads(command) ? " [OPTION...]" : "",
            *command->operands ? " " : "", command->operands, command->help);
    TextTable table = text_table("lll");
    add_options(&table, command->options);
    add_options(&table, sends_mads(command) ? mad_options : NULL);
    g_autoptr(GPtrArray) keys = command->keys ? command->keys() : g_ptr_array_new();
    for (unsigned i = 0; i < keys->len; i++) {
        const Param *key = keys->pdata[i];
        add_row(&table, g_strdup(key->name), key->help);
    }
    text_table_finish(&table, screen_of(out));
}
