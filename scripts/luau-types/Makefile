# Builds main.cpp in the current folder, against the Luau sources in $(LUAU).
# Unoptimised and with a precompiled header, that takes about a minute on two cores.

PARTS := $(addprefix $(LUAU)/,Analysis Ast Common Compiler Config VM)
VPATH := $(dir $(MAKEFILE_LIST)) $(addsuffix /src,$(PARTS))
CXXFLAGS := -std=c++17 -O0 -w $(patsubst %,-I%/include,$(PARTS))
objects = $(patsubst %.cpp,%.o,$(notdir $(wildcard $(addsuffix /src/*.cpp,$(1)))))
ANALYSIS := main.o $(call objects,$(LUAU)/Analysis)

luau-types: main.o $(call objects,$(PARTS))
	$(CXX) -o $@ $^

$(ANALYSIS): private CXXFLAGS += -include common.h
$(ANALYSIS): common.h.gch

common.h.gch:
	printf '#include "Luau/%s.h"\n' Frontend ConstraintSolver Subtyping ToString VisitType > common.h
	$(CXX) $(CXXFLAGS) common.h
