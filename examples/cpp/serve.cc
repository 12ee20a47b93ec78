// Loads what `train` saved. For each product named, a thread of its own serves a new household
// that has bought it.

#include <transartm/transartm.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <iostream>
#include <string>
#include <vector>

namespace {

namespace ta = transartm;

class Shop {
 public:
  explicit Shop(const std::filesystem::path& folder)
      : model_(ta::MasterModel::Load(folder / "topics.model")),
        recommender_(ta::Recommender::Load(folder / "products.recommender")) {}

  // Any number of threads may call this at once, since it uses only const members.
  std::string Serve(const std::string& product) const {
    ta::CollectionBuilder builder;
    builder.BeginContainer("visitor");
    builder.AddTransaction("buy", {{"product", product}});
    const ta::Collection basket = builder.Finish();

    // A warning, such as of an unknown product, becomes part of the answer.
    std::string notes;
    const ta::Monitor monitor{
        .on_warning = [&](const std::string& text) { notes += "\n  " + text; }};
    const ta::Theta theta = model_.Transform(basket, monitor);
    const auto shares = theta.values[0];
    const auto leading = std::max_element(shares.begin(), shares.end()) - shares.begin();

    std::string answer = product + ": " + model_.options()->topic_names[leading] + ", offer";
    const ta::Recommendations offers = recommender_.Recommend(basket, {.n = 3}, monitor);
    for (const uint32_t item : offers.items) answer += " " + offers.names[item];
    return answer + notes;
  }

 private:
  ta::MasterModel model_;
  ta::Recommender recommender_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "Usage: serve FOLDER PRODUCT...\n";
    return 2;
  }
  try {
    const Shop shop(argv[1]);
    std::vector<std::future<std::string>> answers;
    for (int i = 2; i < argc; ++i) {
      answers.push_back(std::async(std::launch::async, &Shop::Serve, &shop, std::string(argv[i])));
    }
    for (auto& answer : answers) std::cout << answer.get() << '\n';
    return 0;
  } catch (const ta::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
