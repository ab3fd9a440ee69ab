/* Macros that take types from C expressions. Included by types.h, for C only. */
#pragma once

/* SLIP_STRUCT(point, { float x, y; }); declares the type point, and SLIP_TYPE(point) describes it.
 */
#define SLIP_STRUCT(name, ...)                                                                     \
    typedef struct name __VA_ARGS__ name;                                                          \
    __attribute__((unused)) static const char name##_slip_members[] = #__VA_ARGS__
#define SLIP_TYPE(name) slip_struct(#name, name##_slip_members, sizeof(name), _Alignof(name))

/* A scalar, a pointer to scalars, or a slip_value. */
#define SLIP_VALUE(value)                                                                          \
    _Generic((value), SLIP_SCALARS_(SLIP_VALUE_CASES_) slip_value: slip_same_)(value)

#define SLIP_ARRAY(data, length) slip_array(SLIP_POINTEE_(data), data, length)
#define SLIP_STRIDED(data, length, stride) slip_strided(SLIP_POINTEE_(data), data, length, stride)
#define SLIP_INTO(result) slip_into(SLIP_POINTEE_(result), result)

/* SLIP_OP("a * x + y", a) captures the present values of up to eight variables. The operator is
 * valid until the end of the enclosing block. */
#define SLIP_OP(...)                                                                               \
    SLIP_TENTH_(__VA_ARGS__, SLIP_OP8_, SLIP_OP7_, SLIP_OP6_, SLIP_OP5_, SLIP_OP4_, SLIP_OP3_,     \
                SLIP_OP2_, SLIP_OP1_, SLIP_OP0_, )                                                 \
    (__VA_ARGS__)

/* The rest is their machinery. */

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types */
#define SLIP_SCALARS_(X)                                                                           \
    X(bool, boolean, SLIP_BOOL)                                                                    \
    X(char, char, CHAR_MIN ? SLIP_I8 : SLIP_U8)                                                    \
    X(signed char, schar, SLIP_I8)                                                                 \
    X(unsigned char, uchar, SLIP_U8)                                                               \
    X(short, short, SLIP_I16)                                                                      \
    X(unsigned short, ushort, SLIP_U16)                                                            \
    X(int, int, SLIP_I32)                                                                          \
    X(unsigned, uint, SLIP_U32)                                                                    \
    X(long, long, SLIP_I64)                                                                        \
    X(unsigned long, ulong, SLIP_U64)                                                              \
    X(long long, llong, SLIP_I64)                                                                  \
    X(unsigned long long, ullong, SLIP_U64)                                                        \
    X(float, float, SLIP_F32)                                                                      \
    X(double, double, SLIP_F64)

#define SLIP_CONSTRUCTORS_(type, tag, kind)                                                        \
    static inline slip_value slip_of_##tag##_(type value)                                          \
    {                                                                                              \
        return slip_value_at(slip_scalar(kind), &value);                                           \
    }                                                                                              \
    static inline slip_value slip_to_##tag##_(const type *pointer)                                 \
    {                                                                                              \
        return slip_pointer(slip_scalar(kind), pointer);                                           \
    }
SLIP_SCALARS_(SLIP_CONSTRUCTORS_)

static inline slip_value slip_same_(slip_value value)
{
    return value;
}

/* clang-format off */
#define SLIP_VALUE_CASES_(type, tag, kind)                                                         \
    type: slip_of_##tag##_, type *: slip_to_##tag##_, const type *: slip_to_##tag##_,
#define SLIP_KIND_CASE_(type, tag, kind) , type: (kind)
#define SLIP_POINTEE_(data) slip_scalar(_Generic(*(data) SLIP_SCALARS_(SLIP_KIND_CASE_)))

#define SLIP_TENTH_(a, b, c, d, e, f, g, h, i, j, ...) j
#define SLIP_C1_(a) {#a, SLIP_VALUE(a)}
#define SLIP_C2_(a, b) SLIP_C1_(a), SLIP_C1_(b)
#define SLIP_C4_(a, b, c, d) SLIP_C2_(a, b), SLIP_C2_(c, d)
#define SLIP_OPN_(text, n, ...) slip_expression(text, (const slip_capture[]){__VA_ARGS__}, n)
#define SLIP_OP0_(text) slip_expression(text, NULL, 0)
#define SLIP_OP1_(text, a) SLIP_OPN_(text, 1, SLIP_C1_(a))
#define SLIP_OP2_(text, ...) SLIP_OPN_(text, 2, SLIP_C2_(__VA_ARGS__))
#define SLIP_OP3_(text, a, ...) SLIP_OPN_(text, 3, SLIP_C1_(a), SLIP_C2_(__VA_ARGS__))
#define SLIP_OP4_(text, ...) SLIP_OPN_(text, 4, SLIP_C4_(__VA_ARGS__))
#define SLIP_OP5_(text, a, ...) SLIP_OPN_(text, 5, SLIP_C1_(a), SLIP_C4_(__VA_ARGS__))
#define SLIP_OP6_(text, a, b, ...) SLIP_OPN_(text, 6, SLIP_C2_(a, b), SLIP_C4_(__VA_ARGS__))
#define SLIP_OP7_(text, a, b, c, ...)                                                              \
    SLIP_OPN_(text, 7, SLIP_C1_(a), SLIP_C2_(b, c), SLIP_C4_(__VA_ARGS__))
#define SLIP_OP8_(text, a, b, c, d, ...)                                                           \
    SLIP_OPN_(text, 8, SLIP_C4_(a, b, c, d), SLIP_C4_(__VA_ARGS__))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */
