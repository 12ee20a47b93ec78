#pragma once

// The whole public API.

#include "transartm/collection_builder.h"
#include "transartm/collection_tools.h"
#include "transartm/counts.h"
#include "transartm/dictionary_file.h"
#include "transartm/error.h"
#include "transartm/io.h"
#include "transartm/limits.h"
#include "transartm/model.h"
#include "transartm/regularizers/decorrelate.h"
#include "transartm/regularizers/smooth_sparse.h"
#include "transartm/scores/perplexity.h"
#include "transartm/scores/sparsity.h"
#include "transartm/scores/top_vertices.h"
#include "transartm/table_importer.h"
#include "transartm/text_coder.h"
#include "transartm/texts.h"
#include "transartm/version.h"
