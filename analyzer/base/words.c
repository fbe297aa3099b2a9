#include "base/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Three digits at most, and no ".0". */
static Words say_amount(double amount, const char *unit)
{
    Words words;
    double tenths = round(amount * 10) / 10;
    int decimals = fabs(amount) < 100 && tenths != floor(tenths);
    snprintf(words.text, sizeof words.text, "%.*f %s", decimals, amount, unit);
    return words;
}

Words say_bytes(int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; fabs(amount) >= 1023.5; unit++)
        amount /= 1024;
    return say_amount(amount, units[unit]);
}

Words say_seconds(double seconds)
{
    double size = fabs(seconds);
    if (size >= 2 * 3600)
        return say_amount(seconds / 3600, "h");
    if (size >= 120)
        return say_amount(seconds / 60, "min");
    if (size >= 0.9995 || size == 0)
        return say_amount(seconds, "s");
    return size >= 0.9995e-3 ? say_amount(seconds * 1e3, "ms") : say_amount(seconds * 1e6, "µs");
}

Words say_number(int64_t number)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, number);
    Words words;
    char *out = words.text;
    for (int i = 0; i < length; i++) {
        if (i && g_ascii_isdigit(digits[i - 1]) && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    *out = '\0';
    return words;
}

Words say_count(int64_t number, const char *noun)
{
    const char *ending = number == 1 ? "" : g_str_has_suffix(noun, "s") ? "es" : "s";
    Words words;
    snprintf(words.text, sizeof words.text, "%.27s %.32s%s", say_number(number).text, noun, ending);
    return words;
}

/* Besides moving the cursor, these can reorder the line around them. */
static bool is_control(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

static char *escape(const char *text, bool controls_too)
{
    GString *escaped = g_string_sized_new(strlen(text));
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(character) || (controls_too && is_control(character))) {
            g_string_append_printf(escaped, "\\x%02x", (unsigned char)*text++);
        } else {
            g_string_append_unichar(escaped, character);
            text = g_utf8_next_char(text);
        }
    }
    return g_string_free(escaped, FALSE);
}

char *text_printable(const char *text)
{
    return escape(text, true);
}

json_t *text_json(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    g_autofree char *valid = escape(text, false);
    return json_string(valid);
}
