#include "file.h"

#include <string.h>

#include "algorithm_name.h"
#include "spelling.h"
#include "text.h"

enum { MOST_MISTAKES = 20 };

struct parser {
    struct policy *policy;
    struct section section;
    struct place place;
};

static bool is_comment_mark(char c)
{
    return c == '#' || c == ';';
}

static bool follows(const char *line, const char *at, const char *characters)
{
    return at == line || strchr(characters, at[-1]);
}

/* A comment or a quotation starts only where a word could: "it's" and "run#1" are plain text. */
static char *without_comment(char *line)
{
    line = policy_trim(line);

    const char *before_comment = *line == '[' ? BLANKS "]" : BLANKS;
    for (char *at = line; *at; at++) {
        if (is_comment_mark(*at) && follows(line, at, before_comment)) {
            *at = '\0';
            break;
        }
        if (policy_is_quote(*at) && follows(line, at, BLANKS "=")) {
            char *closing = strchr(at + 1, *at);

            at = closing ? closing : at;
        }
    }
    return policy_trim(line);
}

/* Refuses patterns that could never match, since those would be ignored in silence. */
static const char *pattern_problem(enum scope scope, const char *pattern, bool quoted)
{
    if (!pattern)
        return "the pattern must end at its closing quote";
    if (!*pattern)
        return "the section needs a pattern, such as *";
    if (scope == SCOPE_PROGRAM && strchr(pattern, '/'))
        return "a program pattern matches the base name; leave out the directory";
    if (scope == SCOPE_PROGRAM && !quoted && strpbrk(pattern, BLANKS "{},|"))
        return "a program pattern is one name; put it in quotes if this is one";
    if (scope == SCOPE_KERNEL && strpbrk(pattern, BLANKS "<>(){},|"))
        return "a kernel pattern is one name or symbol; leave out the return type, template "
               "arguments and parameters";
    return NULL;
}

static bool enter_section(struct parser *parser, enum scope scope, char *pattern)
{
    bool quoted = policy_is_quote(*pattern);

    pattern = policy_unquote(pattern);

    const char *problem = pattern_problem(scope, pattern, quoted);
    if (problem)
        return policy_complain(parser->place, "%s", problem);
    if (scope == SCOPE_ALGORITHM && !policy_check_algorithm(parser->place, pattern))
        return false;
    parser->section.scope = scope;
    parser->section.pattern = pattern;
    return true;
}

/* Ends text after its first word, and returns what followed. */
static char *split_word(char *text)
{
    char *rest = text + strcspn(text, BLANKS);

    if (*rest)
        *rest++ = '\0';
    return policy_trim(rest);
}

static bool parse_header(struct parser *parser, char *line)
{
    char *last = line + strlen(line) - 1;

    /* Should the header be bad, its keys are still checked, and not as the last section's. */
    parser->section = (struct section){parser->section.layer, SCOPE_ALL, NULL};
    if (!policy_check_lookalikes(parser->place, line))
        return false;
    if (*last != ']')
        return policy_complain(parser->place, "the section header \"%s\" must end with ]",
                               policy_excerpt(line).text);
    *last = '\0';

    char *kind = policy_trim(line + 1), *pattern = split_word(kind);
    for (enum scope scope = SCOPE_PROGRAM; scope <= SCOPE_ALGORITHM; scope++)
        if (policy_same_word(kind, policy_scope_word(scope)))
            return enter_section(parser, scope, pattern);
    return policy_complain(parser->place, "unknown section \"%s\": %s", policy_excerpt(kind).text,
                           policy_advise(kind, "", WORDS("program", "kernel", "algorithm")).text);
}

static struct advice advise_key(const char *typed, enum scope scope)
{
    const char *keys[OPTION_COUNT + 1] = {NULL};
    const char *variable = strstr(typed, VARIABLE_PREFIX); /* as pasted from a job script */

    for (int i = 0, count = 0; i < OPTION_COUNT; i++)
        if (policy_option_fits(&policy_options[i], scope))
            keys[count++] = policy_options[i].key;
    return policy_advise(variable ? variable + strlen(VARIABLE_PREFIX) : typed, "", keys);
}

static bool parse_setting(struct parser *parser, const char *key, char *value)
{
    struct rule rule = {policy_find_option(key), .section = parser->section,
                        .place = parser->place};
    enum scope scope = parser->section.scope;

    if (!policy_check_lookalikes(rule.place, key))
        return false;
    if (!rule.option)
        return policy_complain(rule.place, "unknown key \"%s\": %s", policy_excerpt(key).text,
                               advise_key(key, scope).text);
    if (!policy_option_fits(rule.option, scope))
        return policy_complain(rule.place,
                               "%s cannot be set for one %s, so it goes before the first section "
                               "or in a program section; here, %s",
                               rule.option->key, policy_scope_word(scope),
                               advise_key("", scope).text);
    return policy_add_typed_rule(parser->policy, rule, value);
}

static bool parse_line(struct parser *parser, char *line)
{
    line = without_comment(line);
    if (!*line)
        return true;
    if (*line == '[')
        return parse_header(parser, line);

    char *equals = strchr(line, '=');
    if (!equals)
        return policy_check_lookalikes(parser->place, line) &&
               policy_complain(parser->place, "expected \"key = value\" or a [section], not \"%s\"",
                               policy_excerpt(line).text);
    *equals = '\0';
    return parse_setting(parser, policy_trim(line), equals + 1);
}

bool policy_parse_file(struct policy *policy, enum layer layer, const char *path, char *text)
{
    struct parser parser = {policy, {layer, SCOPE_ALL, NULL}, {path, 0}};
    int mistakes = 0;

    while (text && *text) {
        if (mistakes == MOST_MISTAKES)
            return policy_complain(parser.place, "too many mistakes; the rest was not read");
        parser.place.line++;
        mistakes += !parse_line(&parser, strsep(&text, "\n"));
    }
    return mistakes == 0;
}
