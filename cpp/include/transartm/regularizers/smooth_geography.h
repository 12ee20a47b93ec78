#pragma once

#include "transartm/regularizers/smooth_graph.h"

namespace transartm {

struct Place {
  std::string vertex;
  double latitude = 0;  // degrees
  double longitude = 0;
};

// SmoothGraph on the graph that links each place to the nearest others on the globe.
class SmoothGeography : public SmoothGraph {
 public:
  static constexpr const char* kKind = "smooth_geography";
  static constexpr size_t kNeighbours = 8;

  SmoothGeography(RegularizerOptions options, std::vector<Place> places,
                  size_t num_neighbours = kNeighbours, SmoothGraphOptions graph = {});
  explicit SmoothGeography(const Parameters& parameters);

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<Place> places_;
  size_t num_neighbours_;
};

}  // namespace transartm
