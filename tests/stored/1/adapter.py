def word_is_valid(word):
    return word >> 60 >= 1
