#pragma once

#include <optional>
#include <vector>

#include "transartm/model.h"

// Topics within containers.

namespace transartm {

// p(t|d,x) as transactions x topics, in the collection's order, after the model's regularizers of
// p_tdx. A transaction with no known vertex has its container's theta, and an impossible one zeros.
Matrix TransactionTopics(const MasterModel& model, const Collection& data,
                         const Monitor& monitor = {});

struct SegmentOptions {
  // What a boundary must gain in log-likelihood. More gives longer segments. By default
  // 2 ln N, for a container of N vertices.
  std::optional<double> penalty;
  // The share of a segment's vertices that come from its topic. The others come from p(v).
  double purity = 0.3;
  // The weight of the evidence from vertices that repeat within a segment, known or not.
  double cohesion = 1;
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

// Cuts each container of an ordered collection, between transactions, into segments of one topic t
// each. It maximises, less the penalties, the weighted sum over the vertices of
//   ln(purity * phi_vt + (1 - purity) * p(v)) + cohesion * ln((c + 1/2) / (n + V/2)),
// where v is c of the n earlier vertices of its segment, and the container has V distinct ones
// (after Utiyama and Isahara, 2001). Past 48 transactions the search is a beam search.
//
// A type that the model lacks uses the model's only block of each modality, so a model of words
// serves for sentences. A container with no known vertex has no segment, and is warned of.
std::vector<Segment> FindSegments(const MasterModel& model, const Collection& data,
                                  const SegmentOptions& options = {}, const Monitor& monitor = {});

}  // namespace transartm
