package template

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Each language has a preamble, two short tasks, a task that points at a document, and a heading for one.
var languages = map[string]string{
	"Spanish":    "Eres el asistente de un banco pequeño. Trata a cada cliente con respeto y no reveles números de cuenta.|Resume la queja.|Clasifica la urgencia.|Contesta con el texto siguiente.|Contexto:",
	"Portuguese": "Você é o assistente de um banco pequeno. Trate cada cliente com respeito e não revele números de conta.|Resuma a queixa.|Priorize o pedido.|Responda com o trecho abaixo.|Contexto:",
	"French":     "Vous êtes l'assistant d'une petite banque. Restez poli et ne révélez jamais un numéro de compte.|Résumez la plainte.|Évaluez son urgence.|Répondez à partir du texte ci-dessous.|Contexte :",
	"Italian":    "Sei l'assistente di una piccola banca. Tratta ogni cliente con rispetto e non rivelare i numeri di conto.|Riassumi il reclamo.|Smista la richiesta.|Rispondi con il testo seguente.|Contesto:",
	"German":     "Du bist der freundliche Assistent einer kleinen Bank. Bleibe immer höflich und verrate niemals eine Kontonummer.|Fasse die Beschwerde zusammen.|Sortieren Sie nach Dringlichkeit.|Antworte nur mit dem folgenden Text.|Kontext:",
	"Dutch":      "Je bent de assistent van een kleine bank. Blijf altijd beleefd en noem nooit een rekeningnummer.|Vat de klacht samen.|Sorteer het verzoek.|Antwoord met de onderstaande tekst.|Bronnen:",
	"Russian":    "Ты помощник небольшого банка. Всегда будь вежлив и никогда не называй номера счетов наших клиентов.|Перескажи жалобу.|Оцените срочность обращения.|Отвечай только по тексту ниже.|Контекст:",
	"Chinese":    "你是一家小银行的客服助手。保持礼貌，绝不透露账号。|总结投诉。|判断紧急程度。|请根据下面的内容回答。|参考资料：",
	"Japanese":   "あなたは小さな銀行の案内係です。口座番号は決して明かさないでください。|要約せよ。|分類しなさい。|以下の文章だけを使って答えてください。|【コンテキスト】",
	"Korean":     "당신은 작은 은행의 상담 도우미입니다. 항상 예의 바르게 말하고 계좌 번호는 절대 알려주지 마세요.|불만을 요약하세요.|긴급도를 분류하십시오.|아래 글만 보고 답하세요.|참고 자료:",
	// These have no cues.
	"Finnish": "Olet pienen pankin avustaja. Ole aina kohtelias äläkä koskaan paljasta asiakkaiden tilinumeroita kenellekään.|Tiivistä valitus lyhyesti.|Arvioi viestin kiireellisyys.",
	"Hindi":   "आप एक छोटे बैंक के सहायक हैं। हमेशा विनम्र रहें और खाता संख्या कभी न बताएं।|शिकायत का सारांश लिखें।|संदेश का अनुवाद करें।",
	"Thai":    "คุณเป็นผู้ช่วยของธนาคารเล็กๆ จงสุภาพเสมอ|สรุปคำร้องเรียน|แปลข้อความนี้",
}

func TestPromptsInOtherLanguages(t *testing.T) {
	for language, texts := range languages {
		parts, f := strings.Split(texts, "|"), filler{rand.New(rand.NewPCG(1, 1))}
		expect := func(what string, want int, prompt func() string) {
			sketches, calls := NewSketches(), map[uint64]int{}
			for range 60 {
				calls[sketches.Add(prompt(), false)]++
			}
			if got := len(sketches.Groups(calls)); got != want {
				t.Errorf("%s, %s: %d groups, want %d", language, what, got, want)
			}
		}
		expect("two short tasks", 2, func() string { return parts[0] + "\n" + f.one(parts[1], parts[2]) })
		if len(parts) > 3 {
			expect("a few documents", 1, func() string { return parts[3] + "\n\n" + prose(2+f.IntN(4), 12) })
			expect("two tasks with documents under a heading", 2, func() string {
				return parts[0] + "\n" + f.one(parts[1], parts[2]) + "\n" + parts[4] + "\n" + prose(f.IntN(2), 3)
			})
		}
	}
}
