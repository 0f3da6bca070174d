// Package pipeline takes a recording to its scores. An evaluation, an enrolment and an
// identification all go through it, in this order:
//
//  1. [Input.Load] reads a take's sound, its feature file or its row of a table (input.go).
//  2. [Acquire] cuts the sound and computes the features of each [Front] (acquire.go).
//     A take that gives none is a failure to acquire, with a reason. So is one that
//     package quality finds to lack the sound, by limits from the training takes (limits.go).
//  3. [Train] fits a [Part] of a [System] on a fold's training features (train.go).
//  4. The resulting [Recogniser] scores a test against every user (recogniser.go).
//  5. [Fusion] adds up the parts (fuse.go), and [Pool] joins the takes of one test (pool.go).
//
// A [Model] keeps the outcome of step 3, and [Model.Decide] takes new recordings through the other steps.
package pipeline
