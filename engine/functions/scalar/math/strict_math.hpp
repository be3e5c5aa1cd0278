#pragma once

// Java's StrictMath, which Spark calls. It is defined by fdlibm's algorithms, and so differs from the C
// library's result in the last digit for about one argument in ten.
namespace firedrill::strict_math {

double exp(double x);
double log(double x);
double log10(double x);
double sinh(double x);
double cosh(double x);
double pow(double x, double y);
double cbrt(double x);
double hypot(double x, double y);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);

}  // namespace firedrill::strict_math
