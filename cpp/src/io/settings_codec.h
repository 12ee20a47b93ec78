#pragma once

#include "io/wire.h"
#include "transartm/history.h"
#include "transartm/parameters.h"

// The small messages of proto/model.proto. Readers throw InvalidArgument.

namespace transartm {

// As a map in this field of the message.
void WriteParameters(const Parameters& parameters, uint32_t field, wire::Writer& message);
void ReadParameter(wire::Reader entry, Parameters& parameters);

wire::Writer WriteSpec(const Spec& spec);
Spec ReadSpec(wire::Reader message);

wire::Writer WriteHistoryRow(const HistoryRow& row);
HistoryRow ReadHistoryRow(wire::Reader message);

}  // namespace transartm
