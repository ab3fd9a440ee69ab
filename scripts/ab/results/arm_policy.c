#include "arm_policy.h"

#include "base/support.h"
#include "resolve.h"

#include <stdlib.h>

/* Every arm sets the same variables, so none is left over from an earlier one. */
struct policy *load_arm_policy(const struct journal *journal, const struct arm *arm)
{
    for (size_t i = 0; i < arm->settings.count; i++)
        if (putenv((char *)arm->settings.items[i]) != 0)
            exit_with_error("cannot set %s", arm->settings.items[i]);
    return policy_load(basename(journal->argv.items[0]));
}

static void write_rule(FILE *out, const struct rule *rule)
{
    fprintf(out, "%s = ", rule->option->key);
    rule->option->type->print(out, rule->value, rule->option->words);
}

static void write_sections(FILE *out, const struct policy *policy)
{
    const char *pattern = nullptr;
    const struct rule *rule;

    TAILQ_FOREACH (rule, &policy->rules, link) {
        if (rule->section.scope <= SCOPE_PROGRAM)
            continue;
        if (rule->section.pattern != pattern) {
            pattern = rule->section.pattern;
            fprintf(out, "[%s ", policy_scope_word(rule->section.scope));
            policy_print_quoted(out, pattern);
            fputs("]\n", out);
        }
        if (policy_overrides(rule, policy->verdict.rules[rule->option - policy_options])) {
            write_rule(out, rule);
            fputc('\n', out);
        }
    }
}

void write_policy(FILE *out, const struct policy *policy)
{
    for (int i = 0; i < OPTION_COUNT; i++) {
        write_rule(out, policy->verdict.rules[i]);
        fputc('\n', out);
    }
    write_sections(out, policy);
}

static void write_cost(FILE *out, const struct policy *policy, const char *key)
{
    fputs("The times include the cost of ", out);
    write_rule(out, policy->verdict.rules[policy_find_option(key) - policy_options]);
    fputs(".\n", out);
}

void write_costly_settings(FILE *out, const struct policy *policy)
{
    struct settings settings = policy_settings(policy);

    if (settings.report)
        write_cost(out, policy, "report");
    if (settings.trace)
        write_cost(out, policy, "trace");
}
