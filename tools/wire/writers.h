/* The outputs of `ibfab wire`. Text and SVG fold a long payload; JSON and VCD hold every cell. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "tools/wire/trial.h"

void wire_write_text(const WireTrial *trial, FILE *stream, bool coloured);
void wire_write_svg(const WireTrial *trial, FILE *stream);
void wire_write_vcd(const WireTrial *trial, FILE *stream);
json_t *wire_json(const WireTrial *trial);
