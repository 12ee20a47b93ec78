#pragma once

// Every regularizer of the library.

#include "transartm/regularizers/balance_labels.h"
#include "transartm/regularizers/biterms.h"
#include "transartm/regularizers/decorrelate.h"
#include "transartm/regularizers/decorrelate_pairs.h"
#include "transartm/regularizers/improve_coherence.h"
#include "transartm/regularizers/keep_largest.h"
#include "transartm/regularizers/nested_vertices.h"
#include "transartm/regularizers/parent_topics.h"
#include "transartm/regularizers/regression.h"
#include "transartm/regularizers/seed_containers.h"
#include "transartm/regularizers/seed_words.h"
#include "transartm/regularizers/select_topics.h"
#include "transartm/regularizers/sequence.h"
#include "transartm/regularizers/similar_phi.h"
#include "transartm/regularizers/smooth_geography.h"
#include "transartm/regularizers/smooth_graph.h"
#include "transartm/regularizers/smooth_sparse.h"
#include "transartm/regularizers/smooth_time.h"
#include "transartm/regularizers/translations.h"
