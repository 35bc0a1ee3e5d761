/* The 8b/10b code. A byte's low five bits become six and its high three become four, each group
 * chosen by the running disparity so that a lane sends as many ones as zeros. A code is held with
 * its first bit on top, as tables print it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SYMBOL_BITS = 10 };

/* A data byte, or SYMBOL_CONTROL and the byte of one of the twelve control symbols. */
typedef uint16_t Symbol;

enum {
    SYMBOL_CONTROL = 0x100,
    SYMBOL_SDP = 0x1FB, /* starts a data packet */
    SYMBOL_SLP = 0x15C, /* starts a link packet */
    SYMBOL_EGP = 0x1FD, /* ends a good packet */
    SYMBOL_EBP = 0x1FE, /* ends a packet that was found bad on its way */
    SYMBOL_PAD = 0x1F7, /* fills a packet's last row */
    SYMBOL_COM = 0x1BC, /* starts an ordered set */
    SYMBOL_SKP = 0x11C, /* may be dropped or doubled, to match two clocks */
};

typedef enum { SYMBOL_GOOD, SYMBOL_WRONG_DISPARITY, SYMBOL_NO_CODE } SymbolCheck;

/* Both update the lane's running disparity, `positive`. What is no code decodes as 0. */
unsigned symbol_encode(Symbol symbol, bool *positive);
SymbolCheck symbol_decode(unsigned code, bool *positive, Symbol *symbol);

/* "SDP" and so on, or NULL for a symbol that has no such use. */
const char *symbol_use(Symbol symbol);
