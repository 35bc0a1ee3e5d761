/* Users' text in XML and SVG. */
#pragma once

/* Any bytes as text for an element or an attribute, which the caller frees. */
char *xml_escaped(const char *text);
