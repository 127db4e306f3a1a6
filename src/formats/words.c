#include "formats/words.h"

#include "formats/text.h"

#include <inttypes.h>
#include <string.h>

tumble_status words_start(word_reader *words, input_file *file) {
    *words = (word_reader){.file = file, .line = 1};
    return input_rewind_text(file);
}

static bool ends_word(int letter) {
    return letter <= 0 || strchr(" \t\n,;#\"", letter);
}

tumble_status words_next(word_reader *words) {
    int letter = input_letter(words->file);
    for (bool in_comment = false; letter > 0 && (in_comment || ends_word(letter)); letter = input_letter(words->file)) {
        in_comment = letter == '#' || (in_comment && letter != '\n');
        words->line += letter == '\n';
    }
    size_t length = 0;
    for (; !ends_word(letter) && letter != '\r'; letter = getc_unlocked(words->file->stream)) {
        REQUIRE(length + 1 < WORD_BYTES, "line %" PRIu64 ": a value is over %d bytes long", words->line, WORD_BYTES);
        words->word[length++] = (char)letter;
    }
    words->word[length] = '\0';
    (void)ungetc(letter, words->file->stream);
    return input_check_letter(words->file, letter, words->line);
}

static tumble_status next_expected(word_reader *words, const char *what) {
    TRY(words_next(words));
    REQUIRE(words->word[0], "line %" PRIu64 ": the file is cut short: it ends where a %s should be", words->line, what);
    return TUMBLE_OK;
}

tumble_status words_read_real(word_reader *words, const char *what, double *value) {
    TRY(next_expected(words, what));
    char *fortran_exponent = strpbrk(words->word, "dD");
    if (fortran_exponent && strspn(words->word, "+-.0123456789") == (size_t)(fortran_exponent - words->word))
        *fortran_exponent = 'e';
    REQUIRE(text_to_double(words->word, value), "line %" PRIu64 ": the %s '%s' is %s", words->line, what, words->word,
            text_number_fault(words->word));
    return TUMBLE_OK;
}

tumble_status words_read_whole(word_reader *words, const char *what, uint64_t *value) {
    TRY(next_expected(words, what));
    REQUIRE(text_to_unsigned(words->word, value), "line %" PRIu64 ": the %s '%s' is not a whole number of 0 or more",
            words->line, what, words->word);
    return TUMBLE_OK;
}

word_place words_place(const word_reader *words) {
    return (word_place){(uint64_t)ftello(words->file->stream), words->line};
}

tumble_status words_go_to(word_reader *words, word_place place) {
    words->line = place.line;
    return input_seek(words->file, place.offset);
}
