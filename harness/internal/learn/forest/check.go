package forest

// Fits reports whether a forest has trees, and every path through them ends in one of the classes.
func (f Forest) Fits(width, classes int) bool {
	for _, tree := range f.Trees {
		nodes := len(tree.Feature)
		if nodes == 0 || len(tree.Next) != nodes || len(tree.Threshold) != nodes {
			return false
		}
		for node, feature := range tree.Feature {
			next := int(tree.Next[node])
			isLeaf := feature == leaf && next >= 0 && next < classes
			isSplit := feature >= 0 && int(feature) < width && next > node && next < nodes-1 // so no path loops
			if !isLeaf && !isSplit {
				return false
			}
		}
	}
	return len(f.Trees) > 0
}
