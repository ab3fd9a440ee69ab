#include "escape.h"

#include "support.h"

#include <locale.h>
#include <wchar.h>

constexpr wchar_t MAX_CODE_POINT = 0x10ffff;

/* Returns the length of the character that starts `text`, or 0 if that is not valid UTF-8. */
static size_t decode_character(struct span text, wchar_t *character)
{
    static locale_t utf8_locale;

    if (!is_non_ascii(*text.start)) {
        *character = (unsigned char)*text.start;
        return 1;
    }
    if (!utf8_locale && !(utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)))
        exit_with_error("ab needs the locale C.UTF-8, which is not installed");

    locale_t previous = uselocale(utf8_locale);
    size_t length = mbrtowc(character, text.start, get_length(text), &(mbstate_t){});

    uselocale(previous);
    return length <= get_length(text) && *character <= MAX_CODE_POINT ? length : 0;
}

static bool is_control(wchar_t character)
{
    return (character < ' ' && character != '\t' && character != '\n') ||
           (character >= 0x7f && character < 0xa0);
}

static void write_character(FILE *out, struct span bytes, wchar_t character, enum escape_mode mode)
{
    if (mode != ESCAPE_UTF8 && is_control(character))
        fputc('?', out);
    else if (mode == ESCAPE_MARKDOWN && character == '\n')
        fputc(' ', out);
    else if (mode == ESCAPE_MARKDOWN && is_one_of(*bytes.start, "\\`*_[]<>|&~$#!"))
        fprintf(out, "\\%c", *bytes.start);
    else
        fwrite(bytes.start, 1, get_length(bytes), out);
}

void write_escaped(FILE *out, struct span text, enum escape_mode mode)
{
    while (text.start < text.end) {
        wchar_t character;
        size_t length = decode_character(text, &character);

        if (length)
            write_character(out, get_head(text, length), character, mode);
        else if (mode == ESCAPE_PRINTABLE)
            fprintf(out, "\\x%02x", (unsigned char)*text.start);
        else
            fputs("\ufffd", out);
        text.start += length ? length : 1;
    }
}

void write_indented(FILE *out, const char *margin, struct span text)
{
    while (text.start < text.end) {
        struct span line = split_line(&text);

        fputs(get_length(line) ? margin : "", out);
        write_escaped(out, line, ESCAPE_PRINTABLE);
        fputc('\n', out);
    }
}
