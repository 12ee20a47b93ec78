#pragma once

#include "io/record_file.h"
#include "io/wire.h"
#include "transartm/metadata.h"
#include "transartm/vocabulary.h"

// The messages of proto/vocabulary.proto. Readers add to what is there, and throw InvalidArgument.

namespace transartm {

// Adds records that each hold a part of the vocabulary in this field.
void WriteVocabulary(const Vocabulary& vocabulary, uint32_t field, RecordWriter& records);
void ReadVocabulary(wire::Reader message, Vocabulary& vocabulary);

wire::Writer WriteMetadata(const Metadata& metadata);
void ReadMetadata(wire::Reader message, Metadata& metadata);

}  // namespace transartm
