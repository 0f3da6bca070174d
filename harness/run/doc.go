// Package run carries out an experiment.
//
// [NewPlan] lists the work, and lets sweep points share whatever they have in common:
//
//   - a corpus is one dataset, and an input one way to read it: audio, table or feature files;
//   - a view is every take's features under one setting;
//   - a job trains one set of models on a view, and its outputs are their scores on some tests;
//   - an evaluation is one sweep point, and says which outputs make up its folds.
//
// [Plan.Run] loads views batch by batch, checks for leaks, does the jobs that no store
// has the scores of, and derives every figure of the result from the scores.
package run
