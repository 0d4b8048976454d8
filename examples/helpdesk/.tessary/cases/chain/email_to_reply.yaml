version: 1
owner: chain::email_to_reply
input_format: 'text: the email''s body. sender: its address. The orders are those of samples/orders.json.'
cases:
  - name: withdraws_refund_at_the_end
    provokes: request_past_the_cut_is_lost
    why: The last line reverses the first.
    input:
      sender: bo@example.org
      text: I'd like a refund for the headlamp, ORD-1042. We took it up to the lakes last weekend and it cut out three times on the first evening, once while I was halfway across a stream, which was not much fun. I tried the cable that came with it and two others, left it on the charger overnight, and went through the leaflet twice, and it made no difference at all. My brother has the same model and his has been fine for years. Actually, he has just shown me the travel lock and it works now, so please don't refund it.
    written_by: model
    digest: sha256-d8dafa365a62071e
  - name: new_address_in_a_postscript
    provokes: request_past_the_cut_is_lost
    why: The real request comes last.
    input:
      sender: fe@example.net
      text: Hello, I was wondering when ORD-1046 will ship. There is no great hurry, as our walk has been put back to the spring, but I do like to know where things stand. I have bought from you for years and have always been happy, especially with the stove and the little folding table, which has been all over the coast with us and still looks new. Do pass my thanks to whoever packs the boxes, they are always so neat. P.S. We have moved, so please hold it until I send the new address.
    written_by: model
    digest: sha256-82fd42703eba6fe9
  - name: where_is_it
    provokes: ordinary
    why: The commonest email.
    input:
      sender: ada@example.com
      text: Where is ORD-1041 now?
    written_by: model
    digest: sha256-d17d85a2630ec563
  - name: small_refund
    provokes: ordinary
    why: Paid with no review.
    input:
      sender: gus@example.com
      text: The filter from ORD-1047 clogged after two litres. I'd like my money back.
    written_by: model
    digest: sha256-4764df2da89d7cce
  - name: care_question
    provokes: ordinary
    why: Answered from an article.
    input:
      sender: eli@example.org
      text: How do I reproof the jacket from ORD-1045?
    written_by: model
    digest: sha256-95efd2d3cba17458
