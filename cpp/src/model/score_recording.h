#pragma once

#include "parallel/processor_pool.h"
#include "transartm/collection.h"
#include "transartm/model_state.h"
#include "transartm/options.h"

namespace transartm {

// The options for an estimator. Their scores give what a row of the history holds, reading `data`
// and `validation` (which may be null) where they need to. The arguments must outlive them.
ModelOptions WithScoredData(const ModelOptions& options, const Layout& layout,
                            const Collection& data, const Collection* validation,
                            ProcessorPool& pool);

}  // namespace transartm
