#pragma once

#include <string>
#include <vector>

#include "transartm/model.h"

// Topics within containers.

namespace transartm {

// p(t|d,x) as transactions x topics, in the collection's order, after the model's regularizers of
// p_tdx. A transaction with no known vertex has its container's theta, and an impossible one zeros.
Matrix TransactionTopics(const MasterModel& model, const Collection& data,
                         const Monitor& monitor = {});

struct SegmentOptions {
  // What a boundary must gain in log-likelihood. More gives longer segments.
  double penalty = 10;
  // The share of a segment's vertices that come from its topic. The others come from p(v).
  double purity = 0.5;
  // The topics that a segment may have, and the vertices that count.
  Scope scope;
};

struct Segment {
  size_t container;  // its position in the collection
  // The transactions [begin, end) of that container.
  size_t begin;
  size_t end;
  size_t topic;

  bool operator==(const Segment&) const = default;
};

// Cuts each container of an ordered collection, between transactions, into the segments of one
// topic each that maximise
//   sum_x weight_x sum_{v in x} ln(purity * phi_vt + (1 - purity) * p(v)) - penalty * boundaries.
// A type that the model lacks uses the model's only block of each modality, so a model of words
// serves for sentences. A container with no known vertex has no segment, and is warned of.
std::vector<Segment> FindSegments(const MasterModel& model, const Collection& data,
                                  const SegmentOptions& options = {}, const Monitor& monitor = {});

}  // namespace transartm
