// Fits a model, saves it to the path given, and serves a new household from the saved file.

#include <transartm/transartm.h>

#include <algorithm>
#include <array>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  transartm::CollectionBuilder purchases;
  for (int household = 0; household < 40; ++household) {
    const bool has_baby = household % 2 == 0;
    purchases.BeginContainer(std::to_string(household));
    for (const char* product : has_baby ? std::array{"nappies", "wipes", "formula"}
                                        : std::array{"beer", "crisps", "pizza"}) {
      purchases.AddTransaction("buy",
                               {{"product", product}, {"store", has_baby ? "north" : "south"}});
    }
  }
  transartm::MasterModel model({.num_topics = 2});
  model.Fit(purchases.Finish());
  model.Save(argv[1]);

  transartm::CollectionBuilder newcomer;
  newcomer.BeginContainer("new");
  newcomer.AddTransaction("buy", {{"product", "wipes"}, {"store", "north"}}, 3);
  const transartm::Theta theta = transartm::MasterModel::Load(argv[1]).Transform(newcomer.Finish());
  const float leading = std::max(theta.values[0][0], theta.values[0][1]);
  std::cout << "transartm " << transartm::Version() << ": leading topic " << leading << "\n";
  return leading > 0.8 ? 0 : 1;
}
