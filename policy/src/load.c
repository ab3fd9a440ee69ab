#include "load.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "environment.h"
#include "file.h"
#include "resolve.h"
#include "text_file.h"

static bool add_defaults(struct policy *policy)
{
    struct rule rule = {.section = {LAYER_DEFAULT, SCOPE_ALL, NULL}, .place = {"default", 0}};
    bool good = true;

    for (int i = 0; i < OPTION_COUNT; i++) {
        rule.option = &policy_options[i];
        good &= policy_add_rule(policy, rule, rule.option->default_text);
    }
    return good;
}

static bool add_file(struct policy *policy, enum layer layer, const char *path,
                     const char *variable)
{
    const char *kept_path = policy_copy(policy, path);
    char *text = kept_path ? policy_read_text(policy, path, variable) : NULL;

    return text && policy_parse_file(policy, layer, kept_path, text);
}

/* A file behind a closed directory counts as absent: sudo and containers often leave HOME
 * pointing at another user's. A dangling link does not. */
static bool add_file_if_present(struct policy *policy, enum layer layer, const char *path)
{
    struct stat status;

    return lstat(path, &status) != 0 || add_file(policy, layer, path, NULL);
}

static const char *value_of(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value ? value : NULL;
}

static bool add_system_file(struct policy *policy)
{
    const char *variable = VARIABLE_PREFIX SYSTEM_FILE, *path = value_of(variable);

    if (path)
        return add_file(policy, LAYER_SYSTEM, path, variable);
    return add_file_if_present(policy, LAYER_SYSTEM, "/etc/slipstream/policy");
}

/* A relative path would pick a policy up from the working directory. */
static bool is_absolute(const char *path)
{
    return path && *path == '/';
}

static bool add_user_file(struct policy *policy)
{
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    char path[PATH_MAX + 1]; /* a path that had to be cut is too long to be found */

    if (is_absolute(config))
        snprintf(path, sizeof path, "%s/slipstream/policy", config);
    else if (is_absolute(home))
        snprintf(path, sizeof path, "%s/.config/slipstream/policy", home);
    else
        return true;
    return add_file_if_present(policy, LAYER_USER, path);
}

static bool add_named_file(struct policy *policy, const char *file)
{
    const char *variable = VARIABLE_PREFIX NAMED_FILE, *path = value_of(variable);

    if (file)
        return add_file(policy, LAYER_NAMED, file, NULL);
    return !path || add_file(policy, LAYER_NAMED, path, variable);
}

struct policy *policy_load_with(const char *program, const char *file)
{
    struct policy *policy = policy_new();

    if (!policy)
        return NULL;

    bool good = add_defaults(policy);
    good &= add_system_file(policy);
    good &= add_user_file(policy);
    good &= add_named_file(policy, file);
    good &= policy_parse_environment(policy);
    if (!good) {
        policy_free(policy);
        return NULL;
    }
    policy->verdict = policy_program_verdict(policy, program);
    return policy;
}

struct policy *policy_load(const char *program)
{
    return policy_load_with(program, NULL);
}

struct policy *policy_load_quietly(const char *program)
{
    policy_is_quiet = true;
    struct policy *policy = policy_load(program);
    policy_is_quiet = false;
    return policy;
}

bool policy_read_settings(const char *program, struct settings *settings)
{
    struct policy *policy = policy_load_quietly(program);

    if (!policy)
        return false;
    *settings = policy_settings(policy);
    settings->report = settings->snapshot = settings->trace = nullptr;
    policy_free(policy);
    return true;
}
