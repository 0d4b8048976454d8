package results

// Conversations counts a grader's rows by the conversation that they belong to. Rows of none are left out.
type Conversations struct {
	Failed int `json:"failed"`
	Of     int `json:"of"`
	// IDs has the user's own names for the first MostConversationIDs that failed.
	IDs []string `json:"ids"`
}

const MostConversationIDs = 1000
