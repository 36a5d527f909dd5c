# A project is given this package whatever version it asks for.
set(PACKAGE_VERSION 7.0.0)
set(PACKAGE_VERSION_COMPATIBLE TRUE)
