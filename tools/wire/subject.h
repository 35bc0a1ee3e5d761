/* What `ibfab wire` is asked to show: a packet's bytes, an ordered set or idles. */
#pragma once

#include "models/phy/encoder.h"
#include "tools/wire/options.h"

typedef enum { SUBJECT_PACKET, SUBJECT_SET, SUBJECT_IDLE } SubjectKind;

typedef struct {
    SubjectKind kind;
    OrderedSet set;
    Framing framing;
    GByteArray *bytes; /* empty unless it is a packet */
} WireSubject;

/* From the flags, or from the capture that they name. It needs clearing even if this fails. */
bool wire_subject_init(WireSubject *subject, const WireOptions *options, GError **error);
void wire_subject_clear(WireSubject *subject);
