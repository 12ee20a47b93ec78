cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES CXX)

find_package(transartm REQUIRED)
add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE transartm::transartm)
