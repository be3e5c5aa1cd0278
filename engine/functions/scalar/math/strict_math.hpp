#pragma once

// Java's StrictMath, which Spark calls. It is defined by fdlibm's algorithms, and so differs from the C
// library's result in the last digit for about one argument in ten.
namespace firedrill::strict_math {

double exp(double x);
double log(double x);
double log10(double x);
double sinh(double x);
double cosh(double x);

}  // namespace firedrill::strict_math
