// Package engine decides what an experiment has to compute, in which order and where.
//
// [NewPlan] lists the work, and lets sweep points share whatever they have in common:
//
//   - a corpus is one dataset, and a reading one way to read it: audio, feature files or its table;
//   - a feature set is every take's features under one setting;
//   - a job is one training on a feature set, and its outputs are the scores of some tests;
//   - an evaluation is one sweep point, and says which outputs make up its folds.
//
// [Plan.Observe] loads the feature sets batch by batch, checks for leaks, and does the jobs whose
// scores are neither in the cache nor in a shard's work folder. The work on a take is package pipeline's.
package engine
