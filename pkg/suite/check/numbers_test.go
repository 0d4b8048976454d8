package check

import (
	"slices"
	"testing"
)

func TestNumbersKeepSignsAndMarks(t *testing.T) {
	for text, want := range map[string][]float64{
		"owes -$45.20": {-45.2}, "$-3": {-3}, "−7 °C": {-7}, "(-€ 5)": {-5}, "-USD 12 and USD12": {-12, 12}, "-US$4": {-4}, "气温-5度": {-5}, "–2.5": {-2.5},
		"$5-$10": {5, 10}, "5–10": {5, 10}, "10%-20%": {10, 20}, "- $5": {5}, "fee - 5": {5}, "ORD-17 A12": {17}, "5€-9€": {5, 9},
		"1.200,50 €": {1200.5}, "12,5 % of 3,4": {12.5, 3, 4}, "₹1,20,000": {120000}, "1,200.50": {1200.5}, "by -.5": {-0.5}, "so...5": {5}, "१२ या ٣٤": {12, 34},
	} {
		if got := numbers(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestSentencesInOtherScripts(t *testing.T) {
	for _, text := range []string{
		"यह ठीक है। कल आइए।", "هل وصلت؟ نعم وصلت.", "یہ ٹھیک ہے۔ کل آئیں۔", "Բարև։ Շնորհակալություն։", "ሰላም ነው። አመሰግናለሁ።", "Πού είσαι; Είμαι εδώ.",
		"မင်္ဂလာပါ။ ကျေးဇူးပါ။", "Это А. Пушкин. Он поэт.", "გამარჯობა. როგორ ხარ?", "好的。谢谢！", "Er sagte „ja.“ Dann ging er.",
	} {
		if got := sentences(text); len(got) != 2 {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
