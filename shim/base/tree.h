/* Records keyed by their first member, a pointer, in libc's balanced trees. */
#ifndef SLIPSTREAM_TREE_H
#define SLIPSTREAM_TREE_H

#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline int tree_compare(const void *left, const void *right)
{
    uintptr_t a, b;

    memcpy(&a, left, sizeof a);
    memcpy(&b, right, sizeof b);
    return (a > b) - (a < b);
}

static inline void *tree_find(void *const *tree, const void *key)
{
    void **node = tfind(&key, tree, tree_compare);

    return node ? *node : NULL;
}

static inline bool tree_add(void **tree, void *record)
{
    return tsearch(record, tree, tree_compare);
}

/* For a tree that is a set: adds a record that holds only `key`, unless there is one. */
static inline bool tree_add_key(void **tree, const void *key)
{
    if (tree_find(tree, key))
        return true;

    const void **record = (const void **)malloc(sizeof *record);

    if (record)
        *record = key;
    if (record && tree_add(tree, (void *)record))
        return true;
    free((void *)record);
    return false;
}

static inline void tree_remove(void **tree, const void *key)
{
    tdelete(&key, tree, tree_compare);
}

/* Returns some record of a tree that is not empty. A node starts with the pointer to its record. */
static inline void *tree_get_any(void *const *tree)
{
    void *const *root = (void *const *)*tree;

    return *root;
}

static inline void tree_clear(void **tree, void (*release)(void *record))
{
    tdestroy(*tree, release);
    *tree = NULL;
}

#endif
