// For writing formulas in code.
#pragma once

#include "sim/core/expr/program.hpp"

namespace laplace::heat {

inline Term number(double value) {
  return {Op::constant, value};
}
inline Term operator+(const Term& a, const Term& b) {
  return {Op::add, 0, {a, b}};
}
inline Term operator-(const Term& a, const Term& b) {
  return {Op::subtract, 0, {a, b}};
}
inline Term operator*(const Term& a, const Term& b) {
  return {Op::multiply, 0, {a, b}};
}
inline Term operator/(const Term& a, const Term& b) {
  return {Op::divide, 0, {a, b}};
}
// a < b ? then : otherwise
inline Term if_less(const Term& a, const Term& b, const Term& then, const Term& otherwise) {
  return {Op::choose, 0, {{Op::less, 0, {a, b}}, then, otherwise}};
}

struct Product {
  Term of_place;
  Term of_state;  // and of the time
};

// As a sum of products. It is empty if the term is not written as one.
std::vector<Product> as_products(const Term& term);

}  // namespace laplace::heat
