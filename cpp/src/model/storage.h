#pragma once

#include "em/state_store.h"
#include "io/stored_model.h"
#include "transartm/options.h"

// Between a model and the parts of its file.

namespace transartm {

StoredModel ToStored(const ModelOptions& options, StateStore::Content content);

// Each throws InvalidArgument where the parts do not make a model.
ModelOptions OptionsFrom(const StoredModel& stored);
StateStore::Content ContentFrom(const StoredModel& stored, const ModelOptions& options);

}  // namespace transartm
