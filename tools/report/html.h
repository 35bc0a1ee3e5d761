/* Puts the page together. Its data goes in as base64 of gzip, so no name can end an element. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

void html_write(const json_t *data, const GByteArray *series, FILE *stream);
