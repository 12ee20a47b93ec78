#include "fit/fit_state.h"

#include <cstring>

#include "transartm/error.h"

namespace transartm {
namespace {

constexpr size_t kScalars = 3;

}  // namespace

Bookmark FitState::ToBookmark() const {
  std::vector<double> numbers = {log_likelihood, gain, unrest};
  numbers.insert(numbers.end(), priors.alphas.begin(), priors.alphas.end());
  numbers.insert(numbers.end(), priors.betas.begin(), priors.betas.end());
  const std::string bytes(reinterpret_cast<const char*>(numbers.data()),
                          numbers.size() * sizeof(double));
  return {next_step, {{"phi_sums", phi_sums}}, {{"numbers", bytes}}};
}

FitState FitState::From(Bookmark& bookmark, const Layout& layout, size_t num_steps) {
  const size_t num_blocks = layout.block_rows.size();
  std::vector<double> numbers(kScalars + layout.num_topics() + num_blocks);
  const std::string& bytes = bookmark.attachments["numbers"];
  const std::shared_ptr<const Matrix>& sums = bookmark.matrices["phi_sums"];
  if (bookmark.step >= num_steps || bytes.size() != numbers.size() * sizeof(double) || !sums ||
      sums->rows() != num_blocks || sums->columns() != layout.num_topics()) {
    throw FormatError("the checkpoint does not hold the state of this fit");
  }
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  const auto alphas = numbers.begin() + kScalars;
  const auto betas = alphas + static_cast<ptrdiff_t>(layout.num_topics());
  return {.next_step = bookmark.step,
          .priors = {{alphas, betas}, {betas, numbers.end()}},
          .log_likelihood = numbers[0],
          .gain = numbers[1],
          .unrest = numbers[2],
          .phi_sums = sums};
}

}  // namespace transartm
