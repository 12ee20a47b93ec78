#include "transartm/regularizers/smooth_geography.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <set>

#include "base/settings.h"

namespace transartm {
namespace {

struct Point {
  std::array<double, 3> position;  // on the unit sphere
  size_t place;
};

// A k-d tree in one array: the middle of a range splits it along `axes[middle]`.
class PointTree {
 public:
  using Found = std::vector<std::pair<double, size_t>>;  // a heap of (squared distance, place)

  explicit PointTree(std::vector<Point> points)
      : points_(std::move(points)), axes_(points_.size()) {
    Split(0, points_.size());
  }

  Found Nearest(const Point& point, size_t count) const {
    Found found;
    Search(0, points_.size(), point, count, found);
    return found;
  }

 private:
  void Split(size_t begin, size_t end) {
    if (end - begin < 2) return;
    const std::span<Point> range(points_.data() + begin, end - begin);
    const auto along = [](size_t axis) {
      return [axis](const Point& point) { return std::pair(point.position[axis], point.place); };
    };
    const auto extent = [&](size_t axis) {
      const auto [low, high] = std::ranges::minmax(range, {}, along(axis));
      return high.position[axis] - low.position[axis];
    };
    const size_t middle = (begin + end) / 2;
    const std::array extents{extent(0), extent(1), extent(2)};
    axes_[middle] = std::ranges::max_element(extents) - extents.begin();
    std::ranges::nth_element(range, range.begin() + (middle - begin), {}, along(axes_[middle]));
    Split(begin, middle);
    Split(middle + 1, end);
  }

  void Search(size_t begin, size_t end, const Point& point, size_t count, Found& found) const {
    if (begin == end) return;
    const size_t middle = (begin + end) / 2;
    const Point& split = points_[middle];
    const auto offset = [&](size_t axis) { return point.position[axis] - split.position[axis]; };
    if (split.place != point.place) {
      found.emplace_back(offset(0) * offset(0) + offset(1) * offset(1) + offset(2) * offset(2),
                         split.place);
      std::push_heap(found.begin(), found.end());
      if (found.size() > count) {
        std::pop_heap(found.begin(), found.end());
        found.pop_back();
      }
    }
    const double gap = offset(axes_[middle]);
    std::pair near(begin, middle), far(middle + 1, end);
    if (gap > 0 || (gap == 0 && point.place > split.place)) std::swap(near, far);
    Search(near.first, near.second, point, count, found);
    if (found.size() < count || gap * gap < found.front().first) {
      Search(far.first, far.second, point, count, found);
    }
  }

  std::vector<Point> points_;
  std::vector<size_t> axes_;
};

VertexPairs NearestPairs(const std::vector<Place>& places, size_t count) {
  if (places.size() < 2) throw InvalidArgument("coordinates needs at least two places");
  RequireRange("num_neighbours", static_cast<double>(count), 1, 1000);
  std::vector<Point> points;
  std::set<std::string_view> seen;
  for (const auto& [vertex, latitude, longitude] : places) {
    if (!seen.insert(vertex).second) {
      throw InvalidArgument("coordinates has two rows for " + Quote(vertex));
    }
    RequireRange("the latitude of " + Quote(vertex), latitude, -90, 90);
    RequireRange("the longitude of " + Quote(vertex), longitude, -360, 360);
    const double north = latitude * std::numbers::pi / 180,
                 east = longitude * std::numbers::pi / 180;
    points.push_back(
        {{std::cos(north) * std::cos(east), std::cos(north) * std::sin(east), std::sin(north)},
         points.size()});
  }
  const PointTree tree(points);
  std::vector<std::string> first, second;
  for (const Point& point : points) {
    PointTree::Found nearest = tree.Nearest(point, count);
    std::sort(nearest.begin(), nearest.end());
    for (const auto& [distance, place] : nearest) {
      first.push_back(places[point.place].vertex);
      second.push_back(places[place].vertex);
    }
  }
  return {first, second};
}

std::vector<Place> GetPlaces(const Parameters& parameters) {
  const std::vector<std::string> vertices = parameters.Strings("coordinates.vertex");
  const std::vector<double> latitudes = parameters.Numbers("coordinates.latitude");
  const std::vector<double> longitudes = parameters.Numbers("coordinates.longitude");
  if (latitudes.size() != vertices.size() || longitudes.size() != vertices.size()) {
    throw InvalidArgument("coordinates needs a latitude and a longitude for each vertex");
  }
  std::vector<Place> places;
  for (size_t i = 0; i < vertices.size(); ++i) {
    places.push_back({vertices[i], latitudes[i], longitudes[i]});
  }
  return places;
}

}  // namespace

SmoothGeography::SmoothGeography(RegularizerOptions options, std::vector<Place> places,
                                 size_t num_neighbours, SmoothGraphOptions graph)
    : SmoothGraph(kKind, std::move(options), NearestPairs(places, num_neighbours),
                  std::move(graph)),
      places_(std::move(places)),
      num_neighbours_(num_neighbours) {}

SmoothGeography::SmoothGeography(const Parameters& parameters)
    : SmoothGeography(RegularizerOptions::From(parameters), GetPlaces(parameters),
                      parameters.Count("num_neighbours", kNeighbours),
                      SmoothGraphOptions::From(parameters)) {}

void SmoothGeography::Describe(Parameters& parameters) const {
  std::vector<std::string> vertices;
  std::vector<double> latitudes, longitudes;
  for (const auto& [vertex, latitude, longitude] : places_) {
    vertices.push_back(vertex);
    latitudes.push_back(latitude);
    longitudes.push_back(longitude);
  }
  parameters.Set("coordinates.vertex", std::move(vertices));
  parameters.Set("coordinates.latitude", std::move(latitudes));
  parameters.Set("coordinates.longitude", std::move(longitudes));
  parameters.Set("num_neighbours", static_cast<double>(num_neighbours_));
  parameters.Set("directed", directed_);
  DescribeForm(parameters);
}

}  // namespace transartm
